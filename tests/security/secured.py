"""Starts a real metastore in one security mode, and writes what its clients would be given into a folder.

Usage: python3 secured.py MODE FOLDER. Prints the server's facts; the caller removes the server.
"""

import base64
import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

PEERS = Path(__file__).resolve().parents[2] / "tools/peers"
sys.path.insert(0, str(PEERS))

from launcher.metastore import write_site  # noqa: E402

PASSWORD = "hunter2-secret"


def run(*command, stdin=b""):
    return subprocess.run([str(part) for part in command], input=stdin, stdout=subprocess.PIPE, check=True).stdout


def start(*arguments):
    return dict(line.split("=", 1) for line in run(PEERS / "peers", "start", *arguments).decode().splitlines())


def keytab(principal):
    return run(PEERS / "peers", "keytab", "kdc", principal).decode().strip()


def url_base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Setup:
    """Each method turns one feature on, for the server and for its clients."""

    def __init__(self, folder, version):
        self.folder, self.version = folder, version
        self.host = "localhost"
        self.server, self.client, self.core, self.facts, self.options = {}, {}, {}, {}, []

    def both(self, settings):
        self.server |= settings
        self.client |= settings
        return self

    def kerberos(self, protection, service="hive", host="localhost"):
        self.host = host
        self.facts["krb5_conf"] = start("kdc", "kdc")["krb5_conf"]
        self.facts["keytab"] = keytab("etl/host@EXAMPLE.COM")
        self.options.append(f"--java-option=-Djava.security.krb5.conf={self.facts['krb5_conf']}")
        self.core |= {"hadoop.security.authentication": "kerberos", "hadoop.rpc.protection": protection,
                      "hadoop.proxyuser.etl.hosts": "*", "hadoop.proxyuser.etl.users": "ann,etl"}
        principal = f"{service}/{host}@EXAMPLE.COM"
        self.server |= {"hive.metastore.kerberos.principal": principal,
                        "hive.metastore.kerberos.keytab.file": keytab(principal)}
        self.client["hive.metastore.kerberos.principal"] = f"{service}/_HOST@EXAMPLE.COM"
        return self.both({"hive.metastore.sasl.enabled": "true"})

    def certificate(self, name):
        """For localhost, and not for 127.0.0.1."""
        key, certificate = self.folder / f"{name}.key", self.folder / f"{name}.pem"
        run("openssl", "genpkey", "-quiet", "-algorithm", "RSA", "-out", key)
        run("openssl", "req", "-x509", "-key", key, "-out", certificate, "-subj", "/CN=localhost",
            "-addext", "subjectAltName=DNS:localhost")
        return key, certificate

    def tls(self):
        key, certificate = self.certificate("server")
        self.certificate("stranger")
        keystore, truststore = self.folder / "server.p12", self.folder / "trust.jks"
        run("openssl", "pkcs12", "-export", "-inkey", key, "-in", certificate, "-out", keystore,
            "-passout", f"pass:{PASSWORD}")
        subprocess.run(["keytool", "-importcert", "-noprompt", "-file", certificate, "-keystore", truststore,
                        "-storetype", "JKS", "-storepass", PASSWORD], capture_output=True, check=True)
        self.server |= {"hive.metastore.keystore.path": str(keystore), "hive.metastore.keystore.password": PASSWORD,
                        "metastore.keystore.type": "PKCS12", "metastore.keymanagerfactory.algorithm": "SunX509"}
        self.client |= {"hive.metastore.truststore.path": str(truststore),
                        "hive.metastore.truststore.password": PASSWORD}
        return self.both({"hive.metastore.use.SSL": "true"})

    def plain(self):
        self.server |= {"metastore.authentication": "CONFIG", "metastore.authentication.config.username": "ann",
                        "metastore.authentication.config.password": PASSWORD, "metastore.execute.setugi": "false"}
        self.client |= {"metastore.client.auth.mode": "PLAIN", "metastore.client.plain.username": "ann",
                        "ann": PASSWORD}
        return self

    def http(self):
        self.server["metastore.server.thrift.transport.mode"] = "http"
        self.client |= {"metastore.client.thrift.transport.mode": "http", "metastore.client.plain.username": "ann"}
        return self

    def jwt(self):
        key, _ = self.certificate("issuer")
        modulus = bytes.fromhex(run("openssl", "rsa", "-in", key, "-noout", "-modulus").decode().partition("=")[2])
        keys = self.folder / "keys.json"
        keys.write_text(json.dumps({"keys": [{"kty": "RSA", "kid": "1", "e": "AQAB", "n": url_base64(modulus)}]}))
        for fact, seconds in (("jwt", 3600), ("expired_jwt", -3600)):
            parts = {"alg": "RS256", "kid": "1"}, {"sub": "bob", "exp": int(time.time()) + seconds}
            signed = ".".join(url_base64(json.dumps(part).encode()) for part in parts)
            signature = run("openssl", "dgst", "-sha256", "-sign", key, stdin=signed.encode())
            self.facts[fact] = f"{signed}.{url_base64(signature)}"
        self.server |= {"metastore.authentication": "JWT", "metastore.authentication.jwt.jwks.url": keys.as_uri()}
        self.client["metastore.client.auth.mode"] = "JWT"
        return self

    def framed(self):
        return self.both({"hive.metastore.thrift.framed.transport.enabled": "true"})

    def compact(self):
        return self.both({"metastore.thrift.compact.protocol.enabled": "true"})

    def zookeeper(self):
        return self.both({"metastore.service.discovery.mode": "zookeeper",
                          "metastore.thrift.uris": start("zookeeper", "zookeeper")["quorum"],
                          "metastore.zookeeper.namespace": f"hms_{uuid.uuid4().hex}"})

    def start(self):
        facts = start("metastore", f"secured-{uuid.uuid4().hex[:8]}", "--hive", self.version, *self.options,
                      *(f"--set={key}={value}" for key, value in self.server.items()),
                      *(f"--set-core={key}={value}" for key, value in self.core.items()))
        uri = f"thrift://{self.host}:{facts['port']}"
        write_site(self.folder / "hive-site.xml", {"hive.metastore.uris": uri, **self.client})
        write_site(self.folder / "core-site.xml", self.core)
        return facts | self.facts | {"uri": uri, "conf_dir": str(self.folder)}


MODES = {
    "kerberos": lambda folder: Setup(folder, "3.1").kerberos("authentication,integrity,privacy"),
    # DNS would turn this host into "localhost", for which the KDC has no such principal.
    "kerberos-privacy": lambda folder: Setup(folder, "2.3").kerberos("privacy", service="svc", host="127.0.0.1"),
    "kerberos-tls": lambda folder: Setup(folder, "4.0").kerberos("privacy").tls(),
    "tls": lambda folder: Setup(folder, "3.1").tls(),
    "plain": lambda folder: Setup(folder, "4.0").plain(),
    "http": lambda folder: Setup(folder, "4.0").http(),
    "https-jwt": lambda folder: Setup(folder, "4.0").http().tls().jwt(),
    "framed": lambda folder: Setup(folder, "3.1").framed(),
    "compact-zookeeper": lambda folder: Setup(folder, "4.0").compact().zookeeper(),
}

if __name__ == "__main__":
    for name, value in MODES[sys.argv[1]](Path(sys.argv[2])).start().items():
        print(f"{name}={value}")
