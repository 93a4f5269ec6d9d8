//! Makes the engine small for its download: `pack ENGINE.wasm PACKED`.

mod fonts;

use std::error::Error;
use std::io::Write;
use std::{env, fs};

use lzma_rust2::{LzipOptions, LzipWriter};
use wasm_encoder::{ExportKind, ExportSection, Module, RawSection};
use wasmparser::{ExternalKind, Parser, Payload};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [engine, packed] = arguments.as_slice() else {
        return Err("name the engine, and the file to write".into());
    };
    let mut engine = trimmed(&fs::read(engine)?)?;
    fonts::blank_unread_parts(&mut engine).ok_or("the engine has another version of `dejavu`")?;
    let mut options = LzipOptions::with_preset(9);
    options.lzma_options.dict_size = 1 << 24;
    options.lzma_options.nice_len = 273;
    let mut writer = LzipWriter::new(Vec::new(), options);
    writer.write_all(&engine)?;
    Ok(fs::write(packed, writer.finish()?)?)
}

/// plotters links wasm-bindgen, which leaves thousands of exports and a section for a tool that
/// the site does not use.
fn trimmed(engine: &[u8]) -> wasmparser::Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(engine) {
        match payload? {
            Payload::CustomSection(_) => {}
            Payload::ExportSection(exports) => {
                let mut ours = ExportSection::new();
                for export in exports {
                    let export = export?;
                    let kind = match export.kind {
                        ExternalKind::Memory => ExportKind::Memory,
                        _ if export.name.starts_with("oddsmith_") => ExportKind::Func,
                        _ => continue,
                    };
                    ours.export(export.name, kind, export.index);
                }
                module.section(&ours);
            }
            other => {
                if let Some((id, range)) = other.as_section() {
                    let data = &engine[range.start as usize..range.end as usize];
                    module.section(&RawSection { id, data });
                }
            }
        }
    }
    Ok(module.finish())
}
