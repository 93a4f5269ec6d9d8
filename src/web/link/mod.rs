//! Links that hold a whole task, so that whoever opens one gets the same figures.
//!
//! A link is the site's address and then `#run/VERSION/DATA`. The data is a [`Parcel`] as JSON,
//! compressed with zlib and written in base 64 for addresses. A browser sends no fragment to the
//! site's host, and zlib's checksum tells a damaged link from a whole one.

mod pack;
#[cfg(test)]
mod tests;
mod text;

use std::io::{Read, Write};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::files::Files;
use crate::task::{Input, Task};
use crate::{Report, Scenario};

const START: &str = "run/";
/// Browsers take far more, but a link stands under every table, and wikis and forums limit their pages.
const MOST_CHARACTERS: usize = 32_000;
const MOST_MEGABYTES_UNPACKED: u64 = 2;

/// The address of the static site, in a form that is safe in every markup.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Site(String);

/// A task with all that it reads, but for games, mods and saves.
#[derive(Serialize, Deserialize)]
struct Parcel {
    /// What the scenario's file is called, without its extension.
    name: String,
    task: Task,
    /// The text of each file, by the name that the task has for it.
    files: IndexMap<String, String>,
    needs: Vec<Need>,
    /// That of the sender's figures.
    digest: u32,
}

/// Something that the reader must have.
#[derive(Serialize, Deserialize)]
struct Need {
    kind: NeedKind,
    name: String,
    /// What the task calls it. A mod that is only in a list of mods has no path.
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
}

/// The side of a comparison that is the first to need a mod. It tells two versions of one apart.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Earlier,
    Variant(String),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum NeedKind {
    Game,
    Mod,
    Save,
}

/// What a link holds.
#[derive(Serialize)]
pub struct Followed {
    /// That of the oddsmith which made it.
    version: String,
    #[serde(flatten)]
    parcel: Parcel,
}

impl Followed {
    /// JavaScript would round a large seed, so it gets that as text.
    pub fn for_page(&self) -> Value {
        let mut json = json!(self);
        if let Some(seed) = json.pointer_mut("/task/options/seed").filter(|seed| seed.is_u64()) {
            *seed = seed.to_string().into();
        }
        json
    }
}

impl TryFrom<String> for Site {
    type Error = Error;

    fn try_from(address: String) -> Result<Self> {
        let address = address.trim();
        let host = ["https://", "http://"].iter().find_map(|scheme| address.strip_prefix(scheme));
        let has_host = host.is_some_and(|host| host.starts_with(char::is_alphanumeric));
        if !has_host || address.contains('#') {
            return Err(Error::new(format!("`{address}` is not the address of a site"))
                .help("it starts with https://, and has no #"));
        }
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/?=%@+,".contains(&byte);
        let written = |byte: u8| match is_plain(byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        Ok(Self(address.bytes().map(written).collect()))
    }
}

impl Site {
    /// The link to one scenario of a task, whose findings `report` has. `None` for a task that gives
    /// no chart or table. `name` is that of the scenario's file, without its extension.
    pub fn link(
        &self,
        name: &str,
        files: &dyn Files,
        task: &Task,
        scenario: &Scenario,
        report: &Report,
    ) -> Result<Option<String>> {
        let Some(parcel) = pack::parcel(name, files, task, scenario, report)? else {
            return Ok(None);
        };
        Ok(Some(format!("{}#{}", self.0, fragment(&parcel)?)))
    }
}

/// A checksum of a report's estimates and counts. By it a reader learns whether their own game, mods
/// and version give the sender's figures. Intervals are left out, since their last digits depend on the
/// system.
pub fn digest(report: &Report) -> u32 {
    fn add(json: &Value, sum: &mut Crc) {
        json.as_array().into_iter().flatten().for_each(|item| add(item, sum));
        for (key, value) in json.as_object().into_iter().flatten() {
            match value.as_f64() {
                Some(figure) if ["estimate", "count", "share"].contains(&key.as_str()) => {
                    sum.update(&figure.to_le_bytes());
                }
                _ => add(value, sum),
            }
        }
    }
    let mut sum = Crc::new();
    add(&serde_json::from_str(&report.to_json()).expect("it is JSON"), &mut sum);
    sum.sum()
}

fn fragment(parcel: &Parcel) -> Result<String> {
    let json = serde_json::to_vec(parcel).expect("every path in it is text");
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = packer.write_all(&json).and_then(|()| packer.finish()).expect("memory takes it");
    let data = BASE64_URL_SAFE_NO_PAD.encode(packed);
    if data.len() > MOST_CHARACTERS || json.len() as u64 > MOST_MEGABYTES_UNPACKED << 20 {
        return Err(too_large());
    }
    Ok(format!("{START}{}/{data}", env!("CARGO_PKG_VERSION")))
}

fn too_large() -> Error {
    let most = count(MOST_CHARACTERS as u64);
    Error::limit(format!(
        "the scenario and its files are too large for a link, whose limit is {most} characters, or \
         {MOST_MEGABYTES_UNPACKED} MB unpacked"
    ))
    .help("pass on the files themselves")
}

/// Reads the part of a link that follows its `#`.
pub fn follow(fragment: &str) -> Result<Followed> {
    let damaged = || {
        Error::new("this link is damaged, most likely because it was cut short")
            .help("copy the whole of it again, or ask its sender for the scenario's file")
    };
    let (version, data) =
        fragment.strip_prefix(START).and_then(|rest| rest.split_once('/')).ok_or_else(damaged)?;
    // A link is often copied with a full stop or a bracket, or has a forum's tracker added.
    let is_of_data = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let data = data.split(|c| !is_of_data(c)).next().unwrap_or_default();
    if version.len() > 32 || !version.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(damaged());
    } else if data.len() > MOST_CHARACTERS {
        return Err(too_large());
    }
    let packed = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    let most_bytes = MOST_MEGABYTES_UNPACKED << 20;
    let mut json = Vec::new();
    let mut unpacker = ZlibDecoder::new(packed.as_slice()).take(most_bytes + 1);
    unpacker.read_to_end(&mut json).map_err(|_| damaged())?;
    if json.len() as u64 > most_bytes {
        return Err(too_large());
    }
    let parcel = serde_json::from_slice(&json).ok().filter(is_as_packed).ok_or_else(|| {
        let own = env!("CARGO_PKG_VERSION");
        if version == own {
            return damaged();
        }
        Error::new(format!("this link is from oddsmith {version}, and {own} cannot read it"))
            .help("load the page again while you are online, to get the latest version")
    })?;
    Ok(Followed { version: version.to_owned(), parcel })
}

/// Whether it is about one scenario that it holds, as all are that oddsmith packs.
fn is_as_packed(parcel: &Parcel) -> bool {
    let mut task = parcel.task.clone();
    pack::Parts::of(&mut task).is_some_and(|parts| !matches!(parts.input, Some(Input::File(_))))
}
