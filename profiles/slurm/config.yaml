executor: slurm
jobs: 32
latency-wait: 60
default-resources:
  runtime: 30 # minutes
  # slurm_account: my-account
  # slurm_partition: my-partition
