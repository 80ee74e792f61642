import os
import socket
import subprocess
import time
import uuid

import pytest

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["AWS_DEFAULT_REGION"] = "us-east-1"


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    """The storage options of rclone's S3 server on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()
    root = tmp_path_factory.mktemp("s3")
    command = ["rclone", "serve", "s3", root, "--addr", f"{host}:{port}", "--config", os.devnull]
    with subprocess.Popen([*command, "--auth-key", "key,secret", "--quiet"]) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as client:
                    if client.connect_ex((host, port)) == 0:
                        break
                time.sleep(0.1)
            yield {"key": "key", "secret": "secret", "endpoint_url": f"http://{host}:{port}"}
        finally:
            server.kill()


class Bucket:
    def __init__(self, options):
        import s3fs

        self.options = options
        # An instance of its own, so that the code under test does not learn of its writes.
        self.system = s3fs.S3FileSystem(**options, skip_instance_cache=True)
        self.url = f"s3://b{uuid.uuid4().hex}"
        self.system.mkdir(self.url)

    def put(self, name, data):
        self.system.pipe_file(f"{self.url}/{name}", data)
        return f"{self.url}/{name}"

    def put_folder(self, folder):
        for path in filter(lambda path: path.is_file(), folder.rglob("*")):
            self.put(path.relative_to(folder), path.read_bytes())


@pytest.fixture
def bucket(s3_server):
    return Bucket(s3_server)
