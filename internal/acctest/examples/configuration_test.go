package examples_test

var _ = register("data-sources/hcptf_source", setup{OnlyValidated: "it reads a folder of the user's"})
