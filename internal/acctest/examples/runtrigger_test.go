package examples_test

var _ = register("resources/hcptf_run_trigger", setup{FeedsLists: true})
