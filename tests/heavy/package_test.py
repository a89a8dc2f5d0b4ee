"""Installs the build and unpacks its packages, then uses each copy as a new user would."""
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve().parent
INSTALLED = ("bin/gradstep", "share/man/man1/gradstep.1",
             "share/bash-completion/completions/gradstep.bash",
             "share/zsh/site-functions/_gradstep", "share/fish/vendor_completions.d/gradstep.fish")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Packages(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_usable(self, prefix):
        for name in INSTALLED:
            self.assertTrue((prefix / name).is_file(), name)
        self.assertEqual([path.name for path in (prefix / "bin").iterdir()], ["gradstep"])
        empty = self.folder / "empty"
        empty.mkdir()
        solved = run("sh", "-c", "gradstep new nesterov | gradstep solve - --ask z -f value",
                     cwd=empty, env={"PATH": f"{prefix / 'bin'}:/bin"})
        self.assertEqual(solved, "0.17\n")  # (2.5 - 0.9*0.8)*0.5 - 0.9*0.8

    def pack(self, generator, pattern):
        run("cpack", "-G", generator, "-B", self.folder, cwd=BUILD)
        [package] = self.folder.glob(pattern)
        return package

    def test_cmake_install(self):
        run("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.assert_usable(self.folder / "prefix")

    def test_archive(self):
        shutil.unpack_archive(self.pack("TGZ", "*.tar.gz"), self.folder / "unpacked")
        [prefix] = (self.folder / "unpacked").iterdir()
        self.assert_usable(prefix)

    @unittest.skipUnless(shutil.which("dpkg-deb"), "not a Debian system")
    def test_debian_package(self):
        run("dpkg-deb", "--extract", self.pack("DEB", "*.deb"), self.folder / "root")
        self.assert_usable(self.folder / "root" / "usr")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
