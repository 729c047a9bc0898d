package examples_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var (
	_ = register("data-sources/hcptf_outputs", setup{Prepare: applyDatabase})
	_ = register("ephemeral-resources/hcptf_outputs", setup{Prepare: applyDatabase})
)

// outputs are what every scripted run leaves: all those that the examples read.
var outputs = map[string]sandbox.Output{
	"host":                {Value: `"db.example.com"`},
	"password":            {Value: `"example"`, Sensitive: true},
	"subnet":              {Value: `"10.0.1.0/24"`},
	"network_cidr_blocks": {Value: `{"private":"10.0.16.0/20"}`},
}

func applyDatabase(env *acctest.Env) {
	pool := env.NewPool("database")
	pool.QueueRun(pool.AddWorkspace("database"), `{"auto-apply":true}`, "applied")
}
