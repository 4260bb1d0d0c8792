//! `pytorch_model.bin`, in which older models are published: a zip archive, or, from before 2020's
//! PyTorch 1.6, five pickles and then the arrays.

use std::collections::HashMap;
use std::io::Cursor;

use safetensors::Dtype;
use zip::ZipArchive;

use super::pickle::{Pickle, Value};
use super::tensors::Tensor;
use super::{Error, damaged};

/// A tensor that still lacks its bytes.
struct Entry<'a> {
    name: &'a str,
    storage: &'a str,
    tensor: Tensor<'a>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<(String, Tensor<'_>)>, Error> {
    let (entries, storages) = match bytes.starts_with(b"PK") {
        true => archive(bytes)?,
        false => stream(bytes)?,
    };
    let filled = entries.into_iter().map(|mut entry| {
        entry.tensor.bytes = storages.get(entry.storage).copied().unwrap_or_default();
        (entry.name.to_owned(), entry.tensor)
    });
    Ok(filled.collect())
}

type Contents<'a> = (Vec<Entry<'a>>, HashMap<String, &'a [u8]>);

fn archive(bytes: &[u8]) -> Result<Contents<'_>, Error> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut files = HashMap::new();
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(damaged)?;
        // PyTorch compresses nothing.
        let start = file
            .data_start()
            .and_then(|start| bytes.get(start as usize..));
        let data = start.and_then(|rest| rest.get(..file.size() as usize));
        let name = file.name_raw().rsplit(|&byte| byte == b'/').next();
        let name = String::from_utf8_lossy(name.unwrap_or_default()).into_owned();
        files.insert(name, data.ok_or_else(cut_off)?);
    }
    let mut pickled = files.get("data.pkl").copied().unwrap_or_default();
    Ok((entries(&mut pickled)?, files))
}

fn stream(mut bytes: &[u8]) -> Result<Contents<'_>, Error> {
    for _magic_version_and_machine in 0..3 {
        Pickle::read(&mut bytes)?;
    }
    let entries = entries(&mut bytes)?;
    let widths = entries
        .iter()
        .map(|entry| (entry.storage, entry.tensor.kind.bitsize() / 8));
    let widths: HashMap<_, _> = widths.collect();
    let (keys, root) = Pickle::read(&mut bytes)?;
    let mut storage = |&key: &usize| {
        let key = keys.text(key)?;
        let elements = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
        let data = bytes.split_off(..(elements as usize).checked_mul(*widths.get(key)?)?)?;
        Some((key.to_owned(), data))
    };
    let storages = keys
        .items(root)
        .and_then(|keys| keys.iter().map(&mut storage).collect());
    Ok((entries, storages.ok_or_else(cut_off)?))
}

fn cut_off() -> Error {
    damaged("it is cut off")
}

fn entries<'a>(bytes: &mut &'a [u8]) -> Result<Vec<Entry<'a>>, Error> {
    let (pickle, root) = Pickle::read(bytes)?;
    let pairs = pickle.items(root).unwrap_or_default().as_chunks().0;
    Ok(pairs
        .iter()
        .filter_map(|&pair| entry(&pickle, pair))
        .collect())
}

fn entry<'a>(pickle: &Pickle<'a>, [name, value]: [usize; 2]) -> Option<Entry<'a>> {
    let Value::Tensor(arguments) = pickle.values[value] else {
        return None;
    };
    let &[storage, offset, shape, strides] = pickle.items(arguments)?.first_chunk()?;
    let &[_, class, key] = pickle.items(storage)?.first_chunk()?;
    let numbers = |place| -> Option<Vec<usize>> {
        (pickle
            .items(place)?
            .iter()
            .take(8)
            .map(|&it| pickle.number(it)))
        .collect()
    };
    let kind = match pickle.text(class)? {
        "FloatStorage" => Dtype::F32,
        "HalfStorage" => Dtype::F16,
        "BFloat16Storage" => Dtype::BF16,
        "DoubleStorage" => Dtype::F64,
        "LongStorage" => Dtype::I64,
        "IntStorage" => Dtype::I32,
        _ => Dtype::U8,
    };
    Some(Entry {
        name: pickle.text(name).filter(|name| name.len() < 1000)?,
        storage: pickle.text(key)?,
        tensor: Tensor {
            kind,
            shape: numbers(shape)?,
            strides: Some(numbers(strides)?),
            offset: pickle.number(offset)?,
            bytes: &[],
        },
    })
}
