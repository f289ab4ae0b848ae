"""Check that the built-in search gives the counts and code tables of pyfim's lists."""

from lib.agreement import check_search
from lib.experiment import load_runs, load_supports
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    dataset = job.wildcards.dataset
    runs = load_runs(job.input.models)[dataset]
    listed = {source: len(found) for source, found in load_supports(job.input.itemsets).items()}
    frame = check_search(read_data(job), runs, listed, threads=job.threads, **job.params.options)
    write_csv(frame, job.output[0], dataset=dataset)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
