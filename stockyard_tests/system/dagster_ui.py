"""What Dagster's UI shows, asked of the same GraphQL server that its pages ask."""

import httpx

from stockyard_assets.store.tables.registry import TABLES
from stockyard_tests.system.processes import wait_until

STATUSES = """{ assetNodes {
  assetKey { path }
  assetMaterializations(limit: 1) { timestamp }
  assetPartitionStatuses { ... on TimePartitionStatuses { ranges { status startKey endKey } } }
  assetChecksOrError { ... on AssetChecks { checks {
    name executionForLatestMaterialization { status evaluation { description severity } } } } }
} }"""
LAUNCH = """mutation ($run: ExecutionParams!) { launchRun(executionParams: $run) {
  __typename ... on LaunchRunSuccess { run { id } } ... on PythonError { message } } }"""


class Ui:
    def __init__(self, url):
        self.url = url

    def ask(self, query, **variables):
        reply = httpx.post(f"{self.url}/graphql", json={"query": query, "variables": variables}, timeout=60).json()
        assert "errors" not in reply, reply
        return reply["data"]

    def runs(self):
        """The latest first, without the daemon's own."""
        runs = self.ask("{ runsOrError { ... on Runs { results { id status jobName } } } }")["runsOrError"]["results"]
        return [run for run in runs if run["jobName"] != "correct_statuses"]

    def launch(self, job="__ASSET_JOB", assets=None, seasons=(), config=None):
        tags = zip(("start", "end"), (seasons[0], seasons[-1]), strict=True) if seasons else ()
        selector = {"repositoryLocationName": "stockyard", "repositoryName": "__repository__", "jobName": job}
        run = {
            "selector": selector | ({"assetSelection": [{"path": [name]} for name in assets]} if assets else {}),
            "runConfigData": config or {},
            "executionMetadata": {
                "tags": [{"key": f"dagster/asset_partition_range_{end}", "value": str(year)} for end, year in tags]
            },
        }
        launched = self.ask(LAUNCH, run=run)["launchRun"]
        assert "run" in launched, launched
        return launched["run"]["id"]

    def outcome(self, run_id):
        def status():
            return next(run["status"] for run in self.runs() if run["id"] == run_id)

        wait_until(lambda: status() in ("SUCCESS", "FAILURE", "CANCELED"), 400)
        return status()

    def nodes(self):
        return {node["assetKey"]["path"][0]: node for node in self.ask(STATUSES)["assetNodes"]}

    def seasons(self, status="MATERIALIZED"):
        """By asset."""
        return {
            name: [
                season
                for span in node["assetPartitionStatuses"].get("ranges", [])
                if span["status"] == status
                for season in range(int(span["startKey"]), int(span["endKey"]) + 1)
            ]
            for name, node in self.nodes().items()
        }

    def red_checks(self):
        """Those that failed as errors, or that show as having failed to run."""
        return {
            f"{name} {check['name']}"
            for name, node in self.nodes().items()
            for check in node["assetChecksOrError"]["checks"]
            if (found := check["executionForLatestMaterialization"])
            and found["status"] in ("FAILED", "EXECUTION_FAILED")
            and (found["evaluation"] or {}).get("severity") != "WARN"
        }

    def out_of_date(self, asset, season):
        query = "query ($key: AssetKeyInput!, $season: String) { assetNodeOrError(assetKey: $key) { ... on AssetNode {"
        node = self.ask(query + " staleStatus(partition: $season) } } }", key={"path": [asset]}, season=season)
        return node["assetNodeOrError"]["staleStatus"] == "STALE"

    def disagreements(self, store, failed=()):
        """Tables whose status is not what the files say. `failed` are the (asset, season) that should be red."""
        nodes, green, red, wrong = self.nodes(), self.seasons(), self.seasons("FAILED"), {}
        for table in TABLES:
            if table.by_season:
                shown = sorted(green[table.name] + [s for s in red[table.name] if store.has(table, s)])
                stray = [season for season in red[table.name] if (table.name, season) not in failed]
                if shown != store.seasons(table) or stray:
                    wrong[table.name] = shown, stray
            elif bool(nodes[table.name]["assetMaterializations"]) != store.has(table):
                wrong[table.name] = "differs"
        return wrong
