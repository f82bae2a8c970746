"""The main job by each route that users get pixmill. Three of them compile the last commit, so CI leaves these out."""

import re
import shutil
import sys

from outside import BUILD, PRINTED, PROJECT, build_example, check_main_job, dynamic, run, write_example

URL = f"file://{PROJECT}"
COMMIT = run("git", "-C", PROJECT, "rev-parse", "HEAD").strip()


def new_environment(folder):
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin/python"


def check_python_job(python, folder):
    job = shutil.copy(PROJECT / "examples/python/main_job.py", folder)
    assert "the values are right" in run(python, "-I", job, cwd=folder)


def test_from_the_deb(tmp_path):
    run("cpack", "-B", tmp_path, cwd=BUILD)
    (package,) = tmp_path.glob("pixmill_*.deb")
    run("apt-get", "--simulate", "install", package)
    run("dpkg-deb", "--extract", package, tmp_path)
    check_main_job(tmp_path / "usr/bin/pixmill", tmp_path)

    depends = set(re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", package, "Depends")))
    for binary in (tmp_path / "usr/bin/pixmill", next((tmp_path / "usr").rglob("libpixmill.so"))):
        for library in dynamic(binary, "NEEDED"):
            owners = {line.partition(":")[0] for line in run("dpkg-query", "--search", f"*/{library}").splitlines()}
            assert owners & depends, library
    assert not [name for name in depends if re.search("gstreamer|cuda|nvidia|vulkan", name)]

    write_example(tmp_path, "find_package")
    build_example(tmp_path, f"-DCMAKE_PREFIX_PATH={tmp_path}/usr")
    assert run(tmp_path / "build/shared") == PRINTED


def test_from_a_wheel(tmp_path):
    run("git", "clone", URL, tmp_path / "source")
    run(new_environment(tmp_path / "builder"), "-m", "pip", "wheel", "--no-deps", "./source", cwd=tmp_path)
    shutil.rmtree(tmp_path / "source")
    python = new_environment(tmp_path / "user")
    run(python, "-m", "pip", "install", *tmp_path.glob("pixmill-*.whl"))
    check_python_job(python, tmp_path)

    # With a RUNPATH, a conda environment's own libstdc++ is passed over, and PyTorch then fails to import.
    modules = list((tmp_path / "user").rglob("pixmill/*.so"))
    assert modules
    assert [dynamic(module, "RUNPATH") for module in modules] == [[]] * len(modules)


def test_from_a_git_url_with_pip(tmp_path):
    python = new_environment(tmp_path / "user")
    run(python, "-m", "pip", "install", f"git+{URL}")
    check_python_job(python, tmp_path)


def test_from_fetch_content(tmp_path):
    write_example(tmp_path, "FetchContent")
    build_example(tmp_path, f"-DPIXMILL_URL={URL}", f"-DPIXMILL_COMMIT={COMMIT}")
    assert run(tmp_path / "build/fetched") == PRINTED
