//! A `.zip` archive, read as the folder that it would unpack to.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use redian_types::guess_encoding;
use zip::ZipArchive;

use crate::error::{Step, Stop};
use crate::inputs::{InputFile, skip_reason};
use crate::limits::{MAX_HELD_BYTES, check_expansion, expansion_limit};
use crate::source::{GZIP_MARK, Source};

pub(crate) const ZIP_MARK: &[u8] = b"PK\x03\x04";
/// Office documents are archives too, and have one of these.
const OFFICE_PARTS: [&str; 4] = [
    "[Content_Types].xml",
    "xl/workbook.xml",
    "word/document.xml",
    "mimetype",
];

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(crate) struct Archive {
    zip: ZipArchive<Box<dyn Seekable>>,
    packed: u64,
    unpacked: u64,
}

pub(crate) enum Opened {
    Archive(Archive),
    File(Source),
}

pub(crate) fn open(file: &InputFile) -> Step<Opened> {
    file.check_not_skipped()?;
    let source = Source::open(file)?;
    if !source.head.starts_with(ZIP_MARK) {
        return Ok(Opened::File(source));
    }
    let (packed, reader, source): (_, Box<dyn Seekable>, _) = if source.is_plain_file {
        let reader = File::open(&file.path)?;
        (
            reader.metadata()?.len(),
            Box::new(BufReader::new(reader)),
            source,
        )
    } else {
        let bytes = Bytes::from(source.into_memory()?);
        let source = Source::new(Box::new(Cursor::new(bytes.clone())))?;
        (bytes.len() as u64, Box::new(Cursor::new(bytes)), source)
    };
    match ZipArchive::new(reader) {
        Ok(zip)
            if OFFICE_PARTS
                .iter()
                .all(|part| zip.index_for_name(part).is_none()) =>
        {
            Ok(Opened::Archive(Archive {
                zip,
                packed,
                unpacked: 0,
            }))
        }
        Err(_) if file.extension() == "zip" => Err(Stop::Unusable(
            "the archive is cut off or damaged; download it again".into(),
        )),
        _ => Ok(Opened::File(source)),
    }
}

impl Archive {
    /// Its files in order of name, each with its number in the archive.
    pub fn files(&mut self, archive: &InputFile) -> Step<Vec<(usize, InputFile)>> {
        let mut names = self.names()?;
        names.retain(|(_, name)| !name.is_empty() && !name.ends_with('/'));
        names.sort_by(|(_, a), (_, b)| a.split('/').cmp(b.split('/')));
        let all: HashSet<&str> = names.iter().map(|(_, name)| name.as_str()).collect();
        // The outermost folder or file that is passed over, and why.
        let skipped = |name: &str| {
            let mut ends = name
                .match_indices('/')
                .map(|(at, _)| at)
                .chain([name.len()]);
            ends.find_map(|end| {
                let (parent, own) =
                    name[..end].split_at(name[..end].rfind('/').map_or(0, |at| at + 1));
                let exists = |path: &str| all.contains(format!("{parent}{path}").as_str());
                Some((end, skip_reason(own, end < name.len(), exists)?))
            })
        };
        // A folder that holds all the rest is the archive's own name, and no class.
        let read = names.iter().filter(|(_, name)| skipped(name).is_none());
        let tops: HashSet<_> = read
            .map(|(_, name)| Some(name.split_once('/')?.0))
            .collect();
        let depth = usize::from(tops.len() == 1);
        let mut files = Vec::from_iter(names.iter().map(|(index, name)| {
            let skipped = skipped(name);
            let name = skipped.map_or(name.as_str(), |(end, _)| &name[..end]);
            let folders = name.rsplit_once('/').map(|(folders, _)| folders);
            let class = folders.and_then(|folders| folders.split('/').nth(depth));
            let file = InputFile {
                path: format!("{}/{name}", archive.path.display()).into(),
                name: format!("{}/{name}", archive.name),
                in_folder: true,
                label: archive.label.clone().or(class.map(String::from)),
                skipped: skipped.map(|(_, reason)| reason.to_owned()),
            };
            (*index, file)
        }));
        files.dedup_by(|(_, a), (_, b)| a.skipped.is_some() && a.name == b.name);
        Ok(files)
    }

    /// Windows writes names in its code page, which is GBK in China, and does not say so.
    fn names(&mut self) -> Step<Vec<(usize, String)>> {
        let mut raw = Vec::new();
        for index in 0..self.zip.len() {
            let file = self.zip.by_index_raw(index).map_err(|error| {
                Stop::Unusable(format!(
                    "the archive is damaged ({error}); download it again"
                ))
            })?;
            raw.push(file.name_raw().to_vec());
        }
        let others = Vec::from_iter(
            raw.iter()
                .filter(|name| str::from_utf8(name).is_err())
                .cloned(),
        );
        let encoding = guess_encoding(&others.join(&b'\n'), Some(b"cn"));
        let decoded = raw.iter().map(|name| {
            let name = str::from_utf8(name).map_or_else(|_| encoding.decode(name).0, Into::into);
            let name = name.replace('\\', "/").replace(char::is_control, " ");
            name.trim_start_matches("./").to_owned()
        });
        Ok(decoded.enumerate().collect())
    }

    pub fn source(&mut self, index: usize) -> Step<Source> {
        let member = self.zip.by_index(index).map_err(|error| {
            Stop::Unusable(format!(
                "it cannot be unpacked ({error}); unpack the archive and give the folder"
            ))
        })?;
        let mut bytes = unpack(member, self.packed, &mut self.unpacked)?;
        // Unpacked here, so that the two packings share one limit.
        if bytes.starts_with(GZIP_MARK) {
            bytes = unpack(
                MultiGzDecoder::new(&bytes[..]),
                self.packed,
                &mut self.unpacked,
            )?;
        }
        Ok(Source::new(Box::new(Cursor::new(bytes)))?)
    }
}

/// `unpacked` counts all that the archive has given, since its files may share their bytes.
fn unpack(reader: impl Read, packed: u64, unpacked: &mut u64) -> Step<Vec<u8>> {
    let room = expansion_limit(packed).saturating_sub(*unpacked);
    let mut bytes = Vec::new();
    let outcome = reader
        .take(room.min(MAX_HELD_BYTES as u64) + 1)
        .read_to_end(&mut bytes);
    *unpacked += bytes.len() as u64;
    check_expansion(packed, *unpacked)?;
    outcome.map_err(|error: io::Error| Stop::damage(error.to_string()))?;
    if bytes.len() > MAX_HELD_BYTES {
        return Err(Stop::Refused(format!(
            "larger than the limit of {} MiB for a file in an archive; unpack the archive and give the folder",
            MAX_HELD_BYTES >> 20
        )));
    }
    Ok(bytes)
}
