//! Keys and credentials, which nothing can bring into a library.

/// Whether `name`, in lower case, is that of a file or folder known to hold credentials.
pub(crate) fn is_secret_name(name: &str) -> bool {
    // `.env.example` and the like are there to be shared.
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_sample = matches!(extension, "example" | "sample" | "template");
    let is_data = matches!(
        extension,
        "json" | "yaml" | "yml" | "toml" | "ini" | "txt" | "csv" | "pickle" | "tfvars"
    );
    let is_known = matches!(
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
            | "token.json"
            | "token.pickle"
            | "auth.json"
            | "credentials"
            | "kubeconfig"
            | "cookies.txt"
            | "terraform.tfstate.backup"
    ) || matches!(
        extension,
        "env" | "key" | "p8" | "p12" | "pfx" | "ppk" | "jks" | "keystore" | "kdbx" | "tfstate"
    ) || name.starts_with(".env.")
        || (extension != "pub"
            && ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"]
                .iter()
                .any(|key| name.starts_with(key)))
        || (is_data && is_secret_stem(stem.trim_start_matches('.')));
    is_known && !is_sample
}

fn is_secret_stem(stem: &str) -> bool {
    matches!(
        stem,
        "secret" | "secrets" | "kubeconfig" | "service-account" | "service_account"
    ) || stem.ends_with("credentials")
        || stem.starts_with("client_secret")
}

/// Whether `name` often marks a secret, but may be a certificate or a folder of guides.
pub(crate) fn is_suspect_name(name: &str) -> bool {
    name.ends_with(".pem") || matches!(name, "secret" | "secrets")
}

/// Whether a file is a private key or quotes one, as a service account's JSON does. A document that
/// only shows the first line of one does not count.
pub(crate) fn holds_private_key(bytes: &[u8]) -> bool {
    /// Shorter than a line of any real key.
    const ENCODED_RUN: usize = 40;
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let Some(text) = bytes.utf8_chunks().next().map(|chunk| chunk.valid()) else {
        return false;
    };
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
