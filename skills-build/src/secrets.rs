//! Telling keys and credentials from a skill's other files. All names here are in lower case.

/// Words that tell one copy of a file from another.
const QUALIFIERS: [&str; 13] = [
    "copy",
    "of",
    "old",
    "new",
    "backup",
    "local",
    "dev",
    "development",
    "test",
    "stage",
    "staging",
    "prod",
    "production",
];
/// How the name of a data file ends if it holds credentials, without its separators.
const SECRET_ENDINGS: [&str; 14] = [
    "secret",
    "secrets",
    "credential",
    "credentials",
    "token",
    "password",
    "passwords",
    "apikey",
    "apikeys",
    "accesskeys",
    "serviceaccount",
    "serviceaccountkey",
    "kubeconfig",
    "tfvars",
];

/// Whether only credentials go by `name`, so that nothing can bring it into a library.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    matches!(
        name,
        ".envrc"
            | ".netrc"
            | "_netrc"
            | ".npmrc"
            | ".pypirc"
            | ".pgpass"
            | ".htpasswd"
            | ".git-credentials"
            | ".ssh"
            | ".aws"
            | ".gnupg"
            | ".kube"
            | ".docker"
            | "terraform.tfstate.backup"
    ) || matches!(
        extension,
        "env" | "p8" | "p12" | "pfx" | "ppk" | "jks" | "keystore" | "kdbx" | "tfstate"
    ) || (name.starts_with(".env.") && !is_sample(name))
}

/// Whether `name` often marks a secret, but may be a certificate, a slide deck or a folder of guides.
pub(crate) fn is_suspect_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match extension {
        "md" | "pub" => false,
        "pem" | "key" | "tfvars" => true,
        _ if is_sample(name) => false,
        _ if is_ssh_key(name) || is_environment(name) => true,
        "json" | "yaml" | "yml" | "toml" | "ini" | "xml" | "txt" | "csv" | "pickle" | "cfg"
        | "conf" | "properties" => is_secret_data(stem),
        _ => matches!(name, "secret" | "secrets" | "credentials" | "kubeconfig"),
    }
}

/// `.env.example` and the like are there to be shared.
fn is_sample(name: &str) -> bool {
    name.rsplit('.')
        .take(2)
        .any(|part| matches!(part, "example" | "sample" | "template" | "schema"))
}

fn is_ssh_key(name: &str) -> bool {
    ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
        .iter()
        .any(|key| name.starts_with(key))
}

/// `config.env.local`, but not `env.py`.
fn is_environment(name: &str) -> bool {
    let mut parts = name
        .split('.')
        .skip_while(|part| *part != "env")
        .skip(1)
        .peekable();
    parts.peek().is_some() && parts.all(|part| essence(part).is_empty())
}

fn is_secret_data(stem: &str) -> bool {
    let ends_in_secret = |part: String| SECRET_ENDINGS.iter().any(|end| part.ends_with(end));
    stem == "local.settings"
        || stem.starts_with("client_secret")
        // After another word these are harmless, as in `design-tokens.json`.
        || matches!(&*essence(stem), "tokens" | "cookies" | "auth")
        || stem.split('.').map(essence).any(ends_in_secret)
}

/// The letters of `name` without its qualifiers: `apikey` for `api_key copy (2)`.
fn essence(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !QUALIFIERS.contains(word)).collect()
}

/// Whether a file is a private key or quotes one, as a service account's JSON does. A document that
/// only shows the first line of one does not count.
pub(crate) fn holds_private_key(text: &str) -> bool {
    /// Shorter than a line of any real key.
    const ENCODED_RUN: usize = 40;
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    // Looking for one rare letter runs at the speed of `memchr`, even in a build script.
    let mut labels = text
        .match_indices('V')
        .filter(|&(at, _)| text[..at].ends_with("PRI") && text[at..].starts_with("VATE KEY"));
    text.starts_with("PuTTY-User-Key-File-")
        || labels.any(|(at, _)| {
            let after = &text[at..text.floor_char_boundary(at + 300)];
            let is_armour =
                after.starts_with("VATE KEY-----") || after.starts_with("VATE KEY BLOCK-----");
            let body = after.split("-----").nth(1).unwrap_or_default();
            is_armour
                && (text.starts_with("-----BEGIN")
                    || body
                        .split(|c| !is_encoded(c))
                        .any(|run| run.len() >= ENCODED_RUN))
        })
}
