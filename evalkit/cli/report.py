"""`evalkit report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from evalkit.cli import flags
from evalkit.cli.terminal import complain
from evalkit.errors import EvalkitError


def report(
    runs: Annotated[list[Path], Argument(metavar="RUN...")],
    out: flags.Out = None,
    rescore: Annotated[bool, Option("--rescore", help="Score the stored trials by today's expectations.")] = False,
    datasets: Annotated[
        list[Path] | None, Option("--dataset", metavar="FILE", help="For --rescore. By default the run's own.")
    ] = None,
    require: flags.Require = None,
    accuracy_margin: flags.AccuracyMargin = None,
    round_trip_margin: flags.RoundTripMargin = None,
    overwrite: flags.Overwrite = False,
    verbose: flags.Verbose = False,
) -> None:
    """Write one report over one or several runs, shards or audits."""
    from evalkit.api import report_audits
    from evalkit.cli.results import conclude_audit, conclude_run
    from evalkit.config import resolve_margins
    from evalkit.files import refuse_to_replace, sole_writer
    from evalkit.gates.requirements import of_a_run, of_an_audit
    from evalkit.reporting.writing import report_run
    from evalkit.store.merging import Merge
    from evalkit.store.run_folder import RUN_FILES, RunFolder

    if any(RunFolder(run).holds_an_audit for run in runs):
        if rescore:
            raise EvalkitError("An audit has no cases to score by. Audit the traces again.")
        requirements = of_an_audit(require or ())
        raise Exit(conclude_audit(report_audits(runs, out, overwrite=overwrite), requirements, verbose=verbose))
    if out and RunFolder(out).holds_an_audit:
        raise EvalkitError(f"{out} holds an audit. Choose another --out.")
    requirements = of_a_run(require or ())
    if datasets and not rescore:
        raise EvalkitError("--dataset is for scoring again. Add --rescore.")
    in_place = out is not None and out.resolve() in [run.resolve() for run in runs]
    if in_place and (len(runs) > 1 or rescore):
        raise EvalkitError(f"--out {out} is one of the runs being read. Name a new folder.")
    merge = None if in_place else Merge([RunFolder(run) for run in runs], rescore=rescore, datasets=datasets or ())
    manifest = merge.manifest if merge else RunFolder(runs[0]).manifest()
    manifest.margins = resolve_margins(manifest.margins, accuracy_margin, round_trip_margin)
    if merge and out:
        refuse_to_replace([*(datasets or ()), *manifest.dataset_paths], [out / name for name in RUN_FILES])
    folder = RunFolder.new(out)
    with sole_writer(folder.path):
        if merge:
            if not overwrite:
                folder.refuse_to_overwrite(RUN_FILES, "add --overwrite")
            folder.withdraw_report()
            merge.write(folder)
            for note in merge.notes:
                complain(note)
        else:
            folder.write_manifest(manifest)
        results = report_run(folder.path)
    raise Exit(conclude_run(results, requirements, verbose=verbose))
