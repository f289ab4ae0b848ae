executor: slurm
jobs: 32
latency-wait: 60
# The default, sacct, never sees a job end on a cluster without an accounting database.
slurm-status-command: squeue
# Most jobs take seconds.
slurm-init-seconds-before-status-checks: 5
default-resources:
  runtime: 30 # minutes
  # slurm_account: my-account
  # slurm_partition: my-partition
