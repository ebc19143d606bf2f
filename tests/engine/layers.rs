//! Dependencies run one way, as docs/architecture.md draws them.

use std::path::Path;

/// Each module, and those that it may use.
const LAYERS: [(&str, &str); 9] = [
    ("domain", ""),
    ("chart", "domain"),
    ("decision", "domain"),
    ("protocol", "domain"),
    ("engine", "domain"),
    ("workbook", "domain decision"),
    ("project", "domain decision protocol engine"),
    ("worker", "domain protocol engine project"),
    ("ui", "domain chart decision protocol"),
];
/// Each library, and the only modules that may use it.
const LIBRARIES: [(&str, &str); 5] = [
    ("burn", "engine/network"),
    ("leptos", "ui"),
    ("web_sys", "ui worker"),
    ("js_sys", "ui worker"),
    ("wasm_bindgen", "ui worker bin"),
];

/// Each file's path below src, and its code without comments.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let path = entry.unwrap().path();
        if path.is_dir() {
            return sources(&path);
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        vec![(path.strip_prefix("src").unwrap().to_string_lossy().replace('\\', "/"), code)]
    };
    std::fs::read_dir(folder).unwrap().flat_map(read).collect()
}

/// The first name of each path that starts at the crate's root.
fn modules_used(code: &str) -> Vec<&str> {
    fn name(path: &str) -> &str {
        path.trim_start().split(|mark: char| !mark.is_alphanumeric()).next().unwrap()
    }
    let paths = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![path],
    });
    paths.map(name).collect()
}

#[test]
fn each_module_uses_only_those_below_it() {
    let (mut faults, mut uses) = (Vec::new(), 0);
    for (path, code) in
        sources(Path::new("src")).iter().filter(|(path, _)| path != "lib.rs" && !path.starts_with("bin/"))
    {
        let (own, allowed) = LAYERS.into_iter().find(|(module, _)| path.starts_with(module)).unwrap();
        for used in modules_used(code) {
            uses += 1;
            faults.extend(
                (used != own && !allowed.split(' ').any(|module| module == used))
                    .then(|| format!("{path} uses {used}")),
            );
        }
    }
    assert!(uses > 300 && faults.is_empty(), "{faults:#?}");
}

#[test]
fn burn_and_the_browser_stay_in_their_modules() {
    let sources = sources(Path::new("src"));
    for (library, allowed) in LIBRARIES {
        let users: Vec<&String> =
            sources.iter().filter(|(_, code)| code.contains(&format!("{library}::"))).map(|(path, _)| path).collect();
        let is_allowed = |path: &&String| allowed.split(' ').any(|module| path.starts_with(module));
        assert!(!users.is_empty() && users.iter().all(is_allowed), "{library} is used in {users:?}");
    }
}
