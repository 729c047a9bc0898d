# Lists every hcptf_plan in the output of `terraform show -json SAVED_PLAN`, in any module.
[
  .prior_state.values.root_module // {}
  | recurse(.child_modules[]?)
  | .resources[]?
  | select(.type == "hcptf_plan")
  | .values
]
