package examples_test

var _ = register("data-sources/hcptf_git_revision", setup{OnlyValidated: "it asks a remote Git server"})
