package consistency

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	byEmail    = map[string]string{"destination_type": `"email"`, "url": "null"}
	withoutURL = map[string]string{"url": "null"}
)

var _ = register(
	notificationSubject("hcptf_notification_configuration", "workspace", `["run:errored"]`, `["run:created", "assessment:drifted"]`),
	notificationSubject("hcptf_project_notification_configuration", "project", `["run:errored"]`, `["run:created", "assessment:drifted"]`),
	notificationSubject("hcptf_team_notification_configuration", "team", "[]", `["change_request:created"]`),
)

func notificationSubject(typeName, owner, triggersA, triggersB string) subject {
	return subject{
		Type: typeName, AllowsDuplicates: true,
		Setup: func(env *acctest.Env) string {
			invite := func(email string) string {
				return env.API.Create(env.API.In("organization-memberships"), "organization-memberships", acctest.JSON(acctest.Object{"email": email})).
					Text("relationships.user.data.id")
			}
			return locals(env, "owner", owner+"s") + fmt.Sprintf("locals {\n  hook = %q\n  user_a = %q\n  user_b = %q\n}\n",
				env.Receiver(nil), invite("a@example.com"), invite("b@example.com"))
		},
		Base: map[string]string{"name": `"$N"`, owner + "_id": "local.owner_a", "destination_type": `"generic"`, "url": "local.hook"},
		Path: byID("notification-configurations"),
		// Every write of an enabled webhook posts a test message.
		Volatile: []string{"attributes.delivery-responses"},
		Args: map[string]argument{
			owner + "_id":      {A: "local.owner_a", B: "local.owner_b", Field: "relationships.subscribable", Replaces: true},
			"destination_type": {A: `"slack"`, B: `"microsoft-teams"`, Field: "attributes.destination-type", Replaces: true, Alone: true},
			"name":             {A: `"$N one"`, B: `"$N two"`, Field: "attributes.name"},
			"adopt_existing":   clientSide("true", "false"),
			"enabled":          switchCase("enabled", false),
			"triggers":         {A: triggersA, B: triggersB, Empty: "[]", Field: "attributes.triggers"},
			"email_addresses": {
				A: `["a@example.com"]`, B: `["c@example.com", "b@example.com"]`, Empty: "[]", With: byEmail, Field: "attributes.email-addresses",
			},
			"email_user_ids": {A: "[local.user_a]", B: "[local.user_b, local.user_a]", Empty: "[]", With: byEmail, Field: "relationships.users"},
			"url":            {A: `"${local.hook}/one"`, B: `"${local.hook}/two?x=1"`, Required: true, Field: "attributes.url"},
			"url_wo": {
				A: `"https://hooks.invalid/one"`, B: `"https://hooks.invalid/two"`, With: withoutURL,
				Together: map[string]string{"url_wo_version": "$V"},
				Required: true, Field: "attributes.url", NoDrift: "a write-only URL is compared with nothing",
			},
			"url_wo_version": {
				A: "1", B: "2", With: withoutURL, Together: map[string]string{"url_wo": `"https://hooks.invalid/$V"`},
				Required: true, Field: "attributes.url", Unreadable: true,
			},
			"token": {A: `"one"`, B: `"two"`, Empty: `""`, Field: "attributes.token", Unreadable: true},
			"token_wo": {
				A: `"one"`, B: `"two"`, Together: map[string]string{"token_wo_version": "$V"}, Alone: true, Field: "attributes.token", Unreadable: true,
			},
			"token_wo_version": {
				A: "1", B: "2", Together: map[string]string{"token_wo": `"t$V"`}, Alone: true, Field: "attributes.token", Unreadable: true,
			},
		},
	}
}
