//! Why a request failed, as the page shows it.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub type Reply<T> = Result<T, Problem>;

/// The message in English, and in Chinese if it is the app's own.
#[derive(Clone, Debug)]
pub struct Problem(StatusCode, String, Option<String>);

impl Problem {
    pub fn new(status: StatusCode, english: impl Into<String>, chinese: impl Into<String>) -> Self {
        Self(status, english.into(), Some(chinese.into()))
    }

    pub fn missing() -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "This is not there, or not any more.",
            "所请求的内容不存在或已被删除。",
        )
    }
}

impl From<redian_engine::Error> for Problem {
    fn from(error: redian_engine::Error) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, error.to_string(), None)
    }
}

impl From<redian_model::Error> for Problem {
    fn from(error: redian_model::Error) -> Self {
        redian_engine::Error::from(error).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1, "chinese": self.2 }))).into_response()
    }
}
