//! A whole host: it takes a task as JSON, prints the report's JSON, and writes its files to a folder.
//!
//! ```text
//! cargo run --example host -- '{"task": "run", "scenarios": [{"model": "civ4.goody"}]}' huts
//! ```

use std::path::PathBuf;
use std::{env, fs};

use oddsmith::{Engine, Task};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let task = env::args().nth(1).ok_or("give a task as JSON, and then a folder for its files")?;
    let task: Task = serde_json::from_str(&task)?;
    let report = Engine::new().run(&task)?;
    print!("{}", report.to_json());

    if let Some(folder) = env::args_os().nth(2).map(PathBuf::from) {
        for file in report.files() {
            let path = folder.join(file.name);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, file.bytes)?;
        }
    }
    Ok(())
}
