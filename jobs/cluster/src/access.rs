//! Where a coordinator is, and the secrets that open it. None of this is ever saved or logged.

use std::path::{Path, PathBuf};

use clap::Args;
use redian_job::{Error, Result};
use redian_proto::net::{Dialer, Token};

/// How to reach a coordinator.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Cluster")]
#[non_exhaustive]
pub struct Remote {
    /// The coordinator's address
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "REDIAN_COORDINATOR",
        default_value = "http://127.0.0.1:7878"
    )]
    pub coordinator: String,
    /// A file that holds the coordinator's token [default: the token in REDIAN_TOKEN]
    #[arg(long, global = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The certificate (PEM) that signed the coordinator's [default: the system's]
    #[arg(long, global = true, value_name = "FILE")]
    pub tls_ca: Option<PathBuf>,
    #[arg(skip)]
    token: Option<Token>,
}

impl Remote {
    pub fn new(coordinator: impl Into<String>) -> Self {
        Self {
            coordinator: coordinator.into(),
            token_file: None,
            tls_ca: None,
            token: None,
        }
    }

    /// Gives the token itself, in place of a file or the variable.
    pub fn set_token(&mut self, secret: &str) -> Result<()> {
        self.token = Some(parse(secret.as_bytes(), "`token`")?);
        Ok(())
    }

    pub(crate) fn dialer(&self) -> Result<Dialer> {
        let authority = self.tls_ca.as_deref().map(read).transpose()?;
        let token = match &self.token {
            None => token(self.token_file.as_deref())?,
            given => given.clone(),
        };
        Dialer::new(&self.coordinator, token, authority.as_deref()).map_err(Error::Usage)
    }
}

/// The token in `file`, or else in `REDIAN_TOKEN`. An empty variable counts as none.
pub(crate) fn token(file: Option<&Path>) -> Result<Option<Token>> {
    let (bytes, place) = match (file, std::env::var_os("REDIAN_TOKEN")) {
        (Some(file), _) => (read(file)?, file.display().to_string()),
        (None, Some(value)) if !value.is_empty() => {
            (value.into_encoded_bytes(), "REDIAN_TOKEN".into())
        }
        (None, _) => return Ok(None),
    };
    parse(&bytes, &place).map(Some)
}

fn parse(bytes: &[u8], place: &str) -> Result<Token> {
    let token = str::from_utf8(bytes).ok().and_then(Token::new);
    token.ok_or_else(|| {
        Error::Usage(format!(
            "{place} must hold a token: one word of up to 1,024 ASCII characters, \
             such as `openssl rand -hex 32` prints"
        ))
    })
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::io("read", path))
}
