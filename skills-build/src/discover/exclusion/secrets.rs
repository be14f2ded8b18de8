//! Tells keys and credentials from a skill's other files. All names here are in lower case.

use std::io::BufRead;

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

/// Whether `name` is only ever a credential store's, so that no option brings the file back.
pub(super) fn is_secret_name(name: &str) -> bool {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    matches!(
        name,
        ".env"
            | ".envrc"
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
        "p8" | "p12" | "pfx" | "ppk" | "jks" | "keystore" | "kdbx" | "tfstate"
    ) || (name.starts_with(".env.") && !is_sample(name))
}

/// Whether `name` often marks a secret, but may be a certificate, a slide deck or a folder of guides.
pub(super) fn is_suspect_name(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match extension {
        "md" | "pub" => false,
        "pem" | "der" | "key" | "tfvars" => true,
        _ if is_sample(name) => false,
        "env" => true,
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
    let from_env = name.split('.').skip_while(|part| *part != "env");
    from_env.clone().count() > 1 && from_env.skip(1).all(|part| letters_of(part).is_empty())
}

fn is_secret_data(stem: &str) -> bool {
    let ends_in_secret = |part: String| SECRET_ENDINGS.iter().any(|end| part.ends_with(end));
    stem == "local.settings"
        || stem.starts_with("client_secret")
        // After another word these are harmless, as in `design-tokens.json`.
        || matches!(&*letters_of(stem), "tokens" | "cookies" | "auth")
        || stem.split('.').map(letters_of).any(ends_in_secret)
}

/// The letters of `name` without its qualifiers: `apikey` for `api_key copy (2)`.
fn letters_of(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !QUALIFIERS.contains(word)).collect()
}

/// Whether a file is a private key or quotes one, as a service account's JSON does. A document that
/// only shows the first line of one does not count. `text` is what can be decoded of `bytes`.
pub(super) fn holds_private_key(bytes: &[u8], text: &str) -> bool {
    const PUTTY: &str = "PuTTY-User-Key-File-";
    // Four bytes for each letter, and for a byte-order mark.
    let start = &bytes[..bytes.len().min(4 * (PUTTY.len() + 1))];
    ascii_of(start).starts_with(PUTTY)
        || holds_pem_key(text)
        || (has_wide_label(bytes) && holds_pem_key(&ascii_of(bytes)))
}

/// Whether `PRIVATE` ends as in UTF-16 or UTF-32, which without a byte-order mark look like binary data.
fn has_wide_label(mut bytes: &[u8]) -> bool {
    while bytes.skip_until(b'V').is_ok_and(|skipped| skipped > 0) {
        if bytes.starts_with(b"\0A\0T\0E") || bytes.starts_with(b"\0\0\0A\0\0\0T\0\0\0E") {
            return true;
        }
    }
    false
}

/// The ASCII in a text of any width and byte order.
fn ascii_of(bytes: &[u8]) -> String {
    let ascii = bytes.iter().filter(|byte| matches!(byte, 1..0x80));
    ascii.map(|&byte| char::from(byte)).collect()
}

fn holds_pem_key(text: &str) -> bool {
    /// Shorter than a line of any real key.
    const ENCODED_RUN: usize = 40;
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    // A build script is not optimised, and only the search for one character is precompiled.
    let mut labels = text
        .match_indices('V')
        .filter(|&(at, _)| text[..at].ends_with("PRI") && text[at..].starts_with("VATE KEY"));
    labels.any(|(at, _)| {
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
