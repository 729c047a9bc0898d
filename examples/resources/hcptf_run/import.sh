# By ID, or by the run's page in a browser. Importing starts no run.
terraform import hcptf_run.network run-CZcmD7eagjhyX0vN
terraform import hcptf_run.network https://app.terraform.io/app/acme/workspaces/network/runs/run-CZcmD7eagjhyX0vN
