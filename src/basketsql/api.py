"""The verbs that start from a source or a file. The others are methods of `Result`."""

from pathlib import Path

from basketsql.engines.workspace import workspace
from basketsql.options.kinds import function
from basketsql.options.running import MineOptions, OpenOptions, ProfileOptions
from basketsql.result import Result
from basketsql.session import Profile, build, plain_failures, profile_of
from basketsql.sources.naming import sources_for
from basketsql.store.replace import Destination


@function(MineOptions)
def mine(options: MineOptions) -> Result:
    """Mine a source, and return the result open for reading."""
    sources, destination = sources_for(options), None
    if options.output is True:
        destination = Destination(Path(f"{sources.stem}.rules.duckdb"), sources.names)
    elif options.output:
        destination = Destination(Path(options.output).expanduser())
    with plain_failures():
        if destination:
            destination.check()
        with workspace(destination.target.parent if destination else None) as folder:
            built = folder / "result.duckdb"
            build(built, sources, options)
            if not destination:
                # The open connection keeps the file's contents readable after its folder is removed.
                return Result(built, options, temporary=True)
            destination.receive(built)
    return Result(destination.path, options)


@function(ProfileOptions)
def profile(options: ProfileOptions) -> Profile:
    """Read a source as `mine` would, and describe it."""
    with plain_failures():
        return profile_of(sources_for(options), options)


@function(OpenOptions)
def open(options: OpenOptions) -> Result:
    """Open a result file for reading."""
    return Result(Path(options.path or "").expanduser(), options)
