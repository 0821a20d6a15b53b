import json
import subprocess
import sys

from tests.support.needs import PROJECT


def test_the_benchmark_command_prints_json_for_the_row_that_is_named():
    command = [sys.executable, "-m", "benchmarks", "layers", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=PROJECT)
    findings = json.loads(done.stdout)["findings"]
    assert {finding["row"] for finding in findings} == {"layers"}
    assert all(finding["measured"] > 0 for finding in findings)
    assert done.returncode == any(finding["verdict"] == "missed" for finding in findings)
