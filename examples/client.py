"""Submit paper records to a redian coordinator, and print the ranked hotspots.

It needs nothing of redian but its .proto file:

    pip install grpcio grpcio-tools
    python -m grpc_tools.protoc -I proto/redian/v1 jobs.proto \\
        --python_out examples --grpc_python_out examples
    python examples/client.py examples/papers.jsonl --topics 8
"""
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import grpc
import jobs_pb2 as pb
import jobs_pb2_grpc
from google.protobuf.json_format import ParseDict, ParseError

MESSAGE_BYTES = 1 << 20


def read(path: Path) -> Iterator[pb.Record]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield ParseDict(json.loads(line), pb.Record(), ignore_unknown_fields=True)
            except (ValueError, ParseError) as error:
                sys.exit(f"error: {path}:{number}: {error}")


def upload(fit: pb.Fit, records: list[pb.Record]) -> Iterator[pb.SubmitRequest]:
    yield pb.SubmitRequest(settings=pb.Settings(fits=[fit]))
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += record.ByteSize()
        if size >= MESSAGE_BYTES:
            yield pb.SubmitRequest(records=pb.Records(records=batch))
            batch, size = [], 0
    yield pb.SubmitRequest(records=pb.Records(records=batch))
    yield pb.SubmitRequest(end=pb.End())


def main() -> None:
    parser = argparse.ArgumentParser(description="Rank hotspots on a redian cluster.")
    parser.add_argument("records", type=Path, help="JSON Lines, as `redian records` prints")
    parser.add_argument("--coordinator", default="127.0.0.1:7878", metavar="HOST:PORT")
    parser.add_argument("--topics", type=int)
    parser.add_argument("--sweeps", type=int)
    arguments = parser.parse_args()
    token = os.environ.get("REDIAN_TOKEN")
    access = [("authorization", f"Bearer {token}")] if token else []
    fit = pb.Fit(topics=arguments.topics, sweeps=arguments.sweeps)
    records = list(read(arguments.records))

    with grpc.insecure_channel(arguments.coordinator) as channel:
        jobs = jobs_pb2_grpc.JobsStub(channel)
        job = jobs.Submit(upload(fit, records), metadata=access)
        for now in jobs.Watch(pb.JobRequest(id=job.id), metadata=access):
            doing = (
                f"waiting for {now.waiting_for}" if now.waiting_for else pb.State.Name(now.state)
            )
            print(f"job {job.id}: sweep {now.progress.sweep}, {doing}", file=sys.stderr)
        # If the job has failed, so does this call, with the cause.
        ranking = jobs.GetRanking(pb.ResultRequest(id=job.id), metadata=access)
    for hotspot in ranking.hotspots:
        print(hotspot.rank, hotspot.topic, "; ".join(hotspot.words), sep="\t")


if __name__ == "__main__":
    try:
        main()
    except grpc.RpcError as error:
        sys.exit(f"error: {error.code().name}: {error.details()}")
    except OSError as error:
        sys.exit(f"error: {error}")
