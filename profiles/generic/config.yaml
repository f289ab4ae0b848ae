# The cluster-generic executor with this machine as the cluster. For a real one, name its submit
# command, such as "qsub -pe smp {threads} -l h_vmem={resources.mem_mb}M".
executor: cluster-generic
cluster-generic-submit-cmd: bash -c 'bash "$0" >/dev/null 2>&1 & echo $!'
jobs: 4
seconds-between-status-checks: 1
