package estate_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestImportsNotifications(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	env.ExpectImport("hcptf_notification_configuration", idsOf(objects, "tfe_notification_configuration")...)
}
