//! A completion script that can stand anywhere in a PowerShell profile.

/// The types that clap's script names, by their namespaces below `System.Management.Automation`.
const TYPES: [(&str, &str); 4] = [
    ("", "CompletionResult"),
    ("", "CompletionResultType"),
    ("Language.", "StringConstantExpressionAst"),
    ("Language.", "StringConstantType"),
];

/// PowerShell refuses a whole file in which a `using` line follows any other statement. So those lines
/// go, and each type is named in full.
pub fn without_using_lines(script: &str) -> String {
    let kept = script.split_inclusive('\n').filter(|line| !line.starts_with("using namespace "));
    TYPES.iter().fold(kept.collect(), |script: String, (space, name)| {
        script
            .replace(&format!("[{name}]"), &format!("[System.Management.Automation.{space}{name}]"))
    })
}
