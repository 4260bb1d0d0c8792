//! What both ends of a connection agree on, and how to dial a coordinator.

use std::error::Error;
use std::fmt;
use std::net::IpAddr;
use std::time::Duration;

use subtle::ConstantTimeEq;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Uri};
use tonic::{Code, Request, Status};

/// Workers serve only a coordinator of their own release.
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
pub const DEFAULT_PORT: u16 = 7878;
/// Room for the largest record.
pub const MAX_MESSAGE_BYTES: usize = 20 << 20;
/// HTTP/2's own 64 KiB would cost a round trip for every sixteenth of a chunk.
pub const WINDOW_BYTES: u32 = 8 << 20;
pub const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(10);
pub const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(20);
/// The number of heartbeats that are sent within one lease.
pub const HEARTBEATS: u32 = 5;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// The shared secret. It cannot be printed.
#[derive(Clone)]
pub struct Token(AsciiMetadataValue);

impl Token {
    /// White space around the secret, such as a file's last line end, is no part of it.
    pub fn new(secret: &str) -> Option<Self> {
        let secret = secret.trim_start_matches('\u{feff}').trim();
        let fit =
            (1..=1024).contains(&secret.len()) && secret.bytes().all(|b| b.is_ascii_graphic());
        let mut value: AsciiMetadataValue = format!("Bearer {secret}").parse().ok()?;
        value.set_sensitive(true);
        fit.then_some(Self(value))
    }

    pub fn admit(&self, request: Request<()>) -> Result<Request<()>, Status> {
        match request.metadata().get("authorization") {
            Some(given) if given.as_bytes().ct_eq(self.0.as_bytes()).into() => Ok(request),
            Some(_) => Err(Status::unauthenticated(
                "the token is wrong; give the coordinator's own, in --token-file or REDIAN_TOKEN",
            )),
            None => Err(Status::unauthenticated(
                "the coordinator needs a token; give it in --token-file or REDIAN_TOKEN",
            )),
        }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Token(..)")
    }
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub struct Credentials(Option<Token>);

impl Interceptor for Credentials {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(Token(value)) = &self.0 {
            request
                .metadata_mut()
                .insert("authorization", value.clone());
        }
        Ok(request)
    }
}

pub type Connection = InterceptedService<Channel, Credentials>;

#[derive(Clone)]
pub struct Dialer {
    url: String,
    endpoint: Endpoint,
    credentials: Credentials,
}

impl Dialer {
    /// The URL may lack its scheme and its port. `authority` is a certificate in PEM form, to be
    /// trusted in place of the system's.
    pub fn new(url: &str, token: Option<Token>, authority: Option<&[u8]>) -> Result<Self, String> {
        let wrong = || "the coordinator's address should look like http://HOST:7878".to_owned();
        let uri: Uri = url.trim().parse().map_err(|_| wrong())?;
        let scheme = match (uri.scheme_str(), authority) {
            (Some("http"), Some(_)) => return Err("--tls-ca needs an https:// address".into()),
            (Some("http") | None, None) => "http",
            (Some("https"), _) | (None, Some(_)) => "https",
            (Some(_), _) => return Err(wrong()),
        };
        let host = uri.host().filter(|host| !host.is_empty());
        let host = host.ok_or_else(wrong)?;
        let port = match uri.port_u16() {
            Some(port) => port,
            None if uri.authority().is_some_and(|all| all == host) => DEFAULT_PORT,
            None => return Err(wrong()),
        };
        let url = format!("{scheme}://{host}:{port}");
        let mut endpoint = Endpoint::from_shared(url.clone())
            .map_err(|_| wrong())?
            .connect_timeout(CONNECT_TIMEOUT)
            .tcp_nodelay(true)
            .initial_stream_window_size(WINDOW_BYTES)
            .initial_connection_window_size(WINDOW_BYTES)
            .http2_keep_alive_interval(KEEPALIVE_INTERVAL)
            .keep_alive_timeout(KEEPALIVE_TIMEOUT);
        if scheme == "https" {
            let tls = match authority {
                Some(pem) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)),
                None => ClientTlsConfig::new().with_native_roots(),
            };
            let unusable =
                |error| format!("cannot set up TLS: {}; check --tls-ca", root_cause(&error));
            let tls = tls.timeout(CONNECT_TIMEOUT);
            endpoint = endpoint.tls_config(tls).map_err(unusable)?;
        }
        Ok(Self {
            url,
            endpoint,
            credentials: Credentials(token),
        })
    }

    /// A new connection, which opens with its first call. Needs a tokio runtime.
    pub fn dial(&self) -> Connection {
        InterceptedService::new(self.endpoint.connect_lazy(), self.credentials.clone())
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether the coordinator is on this machine.
    pub fn is_local(&self) -> bool {
        let host = self.endpoint.uri().host().unwrap_or_default();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }

    /// What went wrong, for a person.
    pub fn explain(&self, status: &Status) -> String {
        let url = &self.url;
        if is_transient(status) {
            let cause = status.source().map_or(status.message().into(), root_cause);
            format!(
                "cannot reach the coordinator at {url}: {cause}; check that it runs there, \
                 and that the address starts with https exactly if it uses TLS"
            )
        } else if status.code() == Code::Unimplemented {
            format!(
                "{url} does not know this call of redian {RELEASE}; check the address, and that it runs the same release"
            )
        } else {
            status.message().to_owned()
        }
    }
}

#[deprecated(note = "renamed to `is_transient`")]
pub fn is_passing(status: &Status) -> bool {
    is_transient(status)
}

/// Whether the connection is at fault, so that the same call may succeed later.
pub fn is_transient(status: &Status) -> bool {
    use Code::{Cancelled, DeadlineExceeded, Internal, Unavailable, Unknown};
    matches!(
        status.code(),
        Unavailable | Unknown | Internal | Cancelled | DeadlineExceeded
    )
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_completed_or_refused() {
        let url = |text| Dialer::new(text, None, None).map(|dialer| dialer.url);
        assert_eq!(url("hub").unwrap(), "http://hub:7878");
        assert_eq!(url("hub:9").unwrap(), "http://hub:9");
        assert_eq!(url(" http://[::1]/ ").unwrap(), "http://[::1]:7878");
        for wrong in ["", "ftp://hub", "http://", "/path", "hub:99999", "a b"] {
            assert!(url(wrong).is_err(), "{wrong}");
        }
        assert!(Dialer::new("http://hub", None, Some(b"")).is_err());
    }

    #[test]
    fn only_a_loopback_address_is_local() {
        let is_local = |text| Dialer::new(text, None, None).unwrap().is_local();
        assert_eq!(
            ["localhost:9", "127.0.0.2", "[::1]"].map(is_local),
            [true; 3]
        );
        assert_eq!(
            ["hub", "192.0.2.1", "localhost.example"].map(is_local),
            [false; 3]
        );
    }

    #[test]
    fn a_token_is_one_printable_word_and_never_shown() {
        assert_eq!(
            format!("{:?}", Token::new("secret\r\n").unwrap()),
            "Token(..)"
        );
        for unfit in ["", " \n", "two words", "密码"] {
            assert!(Token::new(unfit).is_none(), "{unfit}");
        }
    }
}
