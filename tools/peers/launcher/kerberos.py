"""MIT's KDC in a scratch folder on loopback."""

import os
import secrets
from pathlib import Path

from .files import digest, locked, program, run
from .service import Recipe, Service, free_port

REALM = "EXAMPLE.COM"


def prepare_kdc(folder: Path) -> Recipe:
    port = free_port()
    (folder / "krb5.conf").write_text(f"""\
[libdefaults]
  default_realm = {REALM}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  udp_preference_limit = 1
[realms]
  {REALM} = {{
    kdc = 127.0.0.1:{port}
  }}
""")
    (folder / "kdc.conf").write_text(f"""\
[realms]
  {REALM} = {{
    kdc_listen = 127.0.0.1:{port}
    kdc_tcp_listen = 127.0.0.1:{port}
    database_name = {folder}/principals
    key_stash_file = {folder}/stash
  }}
[logging]
  default = STDERR
""")
    environment = {"KRB5_CONFIG": str(folder / "krb5.conf"), "KRB5_KDC_PROFILE": str(folder / "kdc.conf")}
    run([program("kdb5_util", "krb5-kdc"), "create", "-s", "-P", secrets.token_hex(8)], env=os.environ | environment)
    return Recipe(command=[program("krb5kdc", "krb5-kdc"), "-n"], port=port, environment=environment,
                  facts={"kind": "kdc", "realm": REALM, "krb5_conf": environment["KRB5_CONFIG"]})


def keytab(kdc: Service, principal: str, ticket_seconds: int | None) -> Path:
    """Adds the principal on first use."""
    path = kdc.folder / f"{digest(principal)}.keytab"
    admin = program("kadmin.local", "krb5-admin-server")
    environment = os.environ | kdc.recipe().environment
    with locked(kdc.folder):
        if not path.exists():
            life = ["-maxlife", f"{ticket_seconds} seconds"] if ticket_seconds else []
            run([admin, "addprinc", "-randkey", *life, principal], env=environment)
            run([admin, "ktadd", "-k", path, principal], env=environment)
    return path
