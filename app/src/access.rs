//! Admits only the page that this start of the app gave out.
//!
//! The key is the first part of every path. A cookie would also be sent to other ports of this machine.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use redian_engine::{Error, Result};
use subtle::ConstantTimeEq;

use crate::App;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const REFUSAL: &str = "This address is not the one that `redian open` printed. Each start has a new one; your runs are kept.\n\
    此地址与 redian open 给出的不符。每次启动的地址都不同；已有的结果不受影响。\n";

pub struct Access {
    pub key: String,
    port: u16,
}

/// 128 random bits.
pub fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Failed(format!("the system gives no random numbers: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Access {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self {
            key: secret()?,
            port,
        })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.key)
    }

    fn admits(&self, request: &Request) -> bool {
        let text = |name| {
            request
                .headers()
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        let host = text(header::HOST).unwrap_or_default();
        let key = request.uri().path().split('/').nth(1).unwrap_or_default();
        // Browsers leave out port 80.
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name)
            && port == self.port.to_string()
            && text(header::ORIGIN)
                .is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
            && bool::from(key.as_bytes().ct_eq(self.key.as_bytes()))
    }
}

pub async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = match app.access.admits(&request) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // With `no-referrer`, some browsers would give our own requests the origin "null".
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}
