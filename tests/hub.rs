//! A stand-in for the Hugging Face hub, and a SOCKS proxy in front of it.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::encoders::fixture;

/// The client's chunk.
const CHUNK: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    /// It hangs up without an answer.
    Down,
    /// It keeps the connection open and sends nothing.
    Stalls,
    Status(u16),
    /// Its first answers are 429, 503 and 429, which is more than a broken network is allowed.
    Busy,
    /// The first request for a file's third chunk gets 503.
    BreaksOnce,
    /// Every chunk but a file's first ends after 4,000 bytes.
    BreaksForGood,
    /// It is a file server without the hub's headers.
    PlainFiles,
    /// It says that a file has 5 GB, and then stalls.
    Oversized,
}

struct Request {
    head: String,
    path: String,
    /// The first and the last byte that it asks for.
    range: (usize, usize),
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let mut ranges = head
            .iter()
            .filter_map(|it| it.strip_prefix("range: bytes="));
        let (first, last) = ranges.next().unwrap_or("0-99999999").split_once('-')?;
        Some(Self {
            path: head.first()?.split(' ').nth(1)?.to_owned(),
            range: (first.parse().ok()?, last.parse().ok()?),
            head: head.join("\n"),
        })
    }

    /// The client asks for one byte to learn a file's size and version.
    fn is_probe(&self) -> bool {
        self.range == (0, 0)
    }
}

/// Serves the fixtures as `tiny/NAME`, and `electra` under the names of the real ones too.
/// `tiny/large` is `tiny/bert` with a `config.json` of three chunks.
pub struct Hub {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Hub {
    pub fn start(fault: Fault) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = requests.clone();
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let Some(request) = Request::read(&stream).filter(|_| fault != Fault::Down) else {
                    continue;
                };
                let answer = answer(&request, &log.lock().unwrap(), fault);
                log.lock().unwrap().push(request);
                match answer {
                    // The client may have hung up.
                    Some(answer) => drop(stream.write_all(&answer)),
                    None => stalled.push(stream),
                }
            }
        });
        Self { address, requests }
    }

    pub fn asked(&self) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        requests.iter().map(|it| it.path.clone()).collect()
    }

    /// Where each chunk of a file that was asked for starts.
    pub fn chunk_starts(&self, file: &str) -> Vec<usize> {
        let requests = self.requests.lock().unwrap();
        let chunks = (requests.iter()).filter(|it| it.path.ends_with(file) && !it.is_probe());
        chunks.map(|it| it.range.0).collect()
    }

    pub fn has_heard(&self, text: &str) -> bool {
        let requests = self.requests.lock().unwrap();
        requests.iter().any(|it| it.head.contains(text))
    }
}

fn file(path: &str) -> Option<Vec<u8>> {
    let (model, name) = path.split_once("/resolve/main/")?;
    let folder = match model {
        "/tiny/large" => "bert",
        _ if model.contains("electra") => "electra",
        _ => model.strip_prefix("/tiny/")?,
    };
    let bytes = fs::read(fixture(folder).join(name)).ok()?;
    let is_large = (model, name) == ("/tiny/large", "config.json");
    Some([bytes, vec![b' '; if is_large { 2 * CHUNK } else { 0 }]].concat())
}

fn answer(request: &Request, earlier: &[Request], fault: Fault) -> Option<Vec<u8>> {
    let head = |status: u16, length: usize, more: &str| {
        format!(
            "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n{more}\r\n"
        )
    };
    let refuse = |status| Some(head(status, 0, "").into_bytes());
    let (first, last) = request.range;
    let is_new = earlier.iter().all(|it| it.range.0 != first);
    match fault {
        Fault::Stalls => return None,
        Fault::Oversized if !request.is_probe() => return None,
        Fault::Status(status) => return refuse(status),
        Fault::Busy if earlier.len() < 3 => return refuse([429, 503, 429][earlier.len()]),
        Fault::BreaksOnce if first == 2 * CHUNK && is_new => return refuse(503),
        _ => {}
    }
    let Some(bytes) = file(&request.path) else {
        return refuse(404);
    };
    let body = &bytes[first..bytes.len().min(last + 1)];
    let (size, sent) = match fault {
        Fault::Oversized => (5_000_000_000, body.len()),
        Fault::BreaksForGood if first > 0 => (bytes.len(), body.len().min(4000)),
        _ => (bytes.len(), body.len()),
    };
    let (tag, last) = (crc32fast::hash(&bytes), first + body.len() - 1);
    let mut more =
        format!("ETag: \"{tag}-{size}\"\r\nContent-Range: bytes {first}-{last}/{size}\r\n");
    if fault != Fault::PlainFiles {
        more += "X-Repo-Commit: 1\r\n";
    }
    Some([head(206, body.len(), &more).as_bytes(), &body[..sent]].concat())
}

/// Starts a SOCKS5 proxy that leads every connection to `hub`, and returns its address.
pub fn socks_proxy(hub: &Hub) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", listener.local_addr().unwrap());
    let hub = hub.address.replace("http://", "");
    let relay = move |mut client: TcpStream| {
        // A greeting that offers no authentication, and then a request for an IPv4 address.
        client.read_exact(&mut [0; 3])?;
        client.write_all(&[5, 0])?;
        client.read_exact(&mut [0; 10])?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
        let mut server = TcpStream::connect(&hub)?;
        let (mut from, mut to) = (client.try_clone()?, server.try_clone()?);
        thread::spawn(move || io::copy(&mut from, &mut to));
        io::copy(&mut server, &mut client)
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|it| drop(relay(it))));
    address
}
