//! Which encoding a text file has.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, and learns nothing from ASCII: it sees this much of the other lines.
const DETECTOR_BYTES: usize = 32 << 10;

/// A list of words, names or settings as text. It may be a few characters long, too few to tell
/// GBK from its neighbours without a hint.
pub fn decode_short_text(bytes: &[u8]) -> String {
    guess_encoding(bytes, Some(b"cn"))
        .decode(bytes)
        .0
        .into_owned()
}

/// `country` is a top-level domain, which settles a close call.
pub fn guess_encoding(bytes: &[u8], country: Option<&[u8]>) -> &'static Encoding {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let telling = lines.filter(|line| !line.is_ascii());
    let from_first_sign =
        telling.flat_map(|line| &line[Encoding::ascii_valid_up_to(line).saturating_sub(16)..]);
    let sample: Vec<u8> = from_first_sign.copied().take(DETECTOR_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    detector.guess(country, Utf8Detection::Allow)
}
