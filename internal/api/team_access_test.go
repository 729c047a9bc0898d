package api_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func FuzzAccessKeepsWhatItReads(f *testing.F) {
	f.Add(`{"access":"custom","runs":"plan","run-tasks":true,"policy-overrides":null}`)
	f.Add(`{"access":"read","project-access":{"settings":"read"},"workspace-access":{"move":false,"count":3},"list":[1]}`)
	f.Fuzz(func(t *testing.T, attributes string) {
		var first, second api.Access
		if json.Unmarshal([]byte(attributes), &first) != nil {
			return
		}
		if err := json.Unmarshal([]byte(acctest.JSON(first)), &second); err != nil {
			t.Fatal(err)
		}
		maps.DeleteFunc(first.Permissions, func(_ api.Permission, value api.PermissionValue) bool { return value == "" })
		for permission, value := range first.Permissions {
			acctest.Equal(t, fmt.Sprint(permission), second.Permissions[permission], value)
		}
		acctest.Equal(t, "the level", second.Level, first.Level)
	})
}
