package notification

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/domain/team"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	maxNotifications = 20
	destinationEmail = "email"
)

type notification struct {
	kernel.Record
	subject                       subject
	updatedAt                     jsonapi.Timestamp
	name, destination, url, token string
	enabled                       bool
	triggers, addresses           []string
	users                         []*kernel.User
	// deliveries holds the answer to the latest request, if there was one.
	deliveries []delivery
}

type notificationInput struct {
	Name        jsonapi.Field[string]   `json:"name"`
	Destination string                  `json:"destination-type"`
	URL         jsonapi.Field[string]   `json:"url"`
	Token       jsonapi.Field[string]   `json:"token"`
	Enabled     jsonapi.Field[bool]     `json:"enabled"`
	Triggers    jsonapi.Field[[]string] `json:"triggers"`
	Addresses   jsonapi.Field[[]string] `json:"email-addresses"`
}

type notifications struct {
	*core.Service
	teams     *team.Teams
	table     kernel.Table[notification]
	onSubject *kernel.Index[string, notification]
	inOrg     *kernel.Index[*core.Organization, notification]
}

func (s *notifications) createNotification(c *kernel.Call, of subject) (*jsonapi.Reply, error) {
	n := &notification{Record: kernel.NewRecord("nc"), subject: of}
	if err := s.changeNotification(c, n); err != nil {
		return nil, err
	}
	if len(s.onSubject.Of(of.id)) >= maxNotifications {
		return nil, jsonapi.Unprocessable(fmt.Sprintf("A %s cannot have more than %d notification configurations", of.kind, maxNotifications))
	}
	s.table.Add(n)
	return jsonapi.Created(renderNotification(n)), nil
}

func (s *notifications) changeNotification(c *kernel.Call, n *notification) error {
	// The documentation uses both spellings.
	data, err := kernel.DecodeOne[notificationInput](c, "notification-configurations", "notification-configuration")
	in, next := data.Attributes, *n
	if next.destination == "" {
		next.destination = in.Destination
	}
	in.Name.Update(&next.name)
	in.URL.UpdateOrClear(&next.url)
	in.Token.UpdateOrClear(&next.token)
	in.Enabled.Update(&next.enabled)
	in.Triggers.UpdateOrClear(&next.triggers)
	in.Addresses.UpdateOrClear(&next.addresses)
	if err := jsonapi.FirstError(err, s.changeUsers(&next, data.Related), next.check()); err != nil {
		return err
	}
	if next.enabled {
		if err := s.verifyNotification(&next); err != nil {
			return err
		}
	}
	next.updatedAt = jsonapi.Now()
	*n = next
	return nil
}

func (s *notifications) changeUsers(n *notification, l jsonapi.Linkages) error {
	items, err := jsonapi.LinkedMany[struct{}](l, "users", "users")
	if err != nil {
		return err
	}
	n.users = nil // Even when the request leaves them out.
	for _, item := range items {
		u := s.teams.Member(n.subject.org, item.ID)
		if u == nil {
			return jsonapi.Invalid("users", "Users must be members of the organization")
		}
		n.users = append(lists.Without(n.users, u), u)
	}
	return nil
}

func (n *notification) check() error {
	errs := []error{
		jsonapi.CheckPresent("name", n.name),
		jsonapi.CheckOneOf("destination-type", n.destination, "generic", "slack", "microsoft-teams", destinationEmail),
	}
	for _, trigger := range n.triggers {
		errs = append(errs, jsonapi.CheckOneOf("triggers", trigger, n.subject.triggers...))
	}
	for _, address := range n.addresses {
		errs = append(errs, jsonapi.CheckEmail("email-addresses", address))
	}
	switch {
	case n.destination == destinationEmail && n.url != "":
		errs = append(errs, jsonapi.Invalid("url", "Url must be blank for an email destination"))
	case n.destination != destinationEmail && len(n.users)+len(n.addresses) > 0:
		errs = append(errs, jsonapi.Invalid("users", "Recipients are only for an email destination"))
	case n.destination != destinationEmail:
		errs = append(errs, jsonapi.CheckURL(n.url))
	}
	return jsonapi.FirstError(errs...)
}

func renderNotification(n *notification) jsonapi.Resource {
	return jsonapi.Resource{
		ID: n.ID, Type: "notification-configurations", Links: jsonapi.SelfLink("/notification-configurations/" + n.ID),
		Attributes: jsonapi.Encode(struct {
			Name        string            `json:"name"`
			Destination string            `json:"destination-type"`
			URL         *string           `json:"url"`
			Token       *string           `json:"token"`
			Enabled     bool              `json:"enabled"`
			Triggers    []string          `json:"triggers"`
			Addresses   []string          `json:"email-addresses,omitempty"`
			Deliveries  []delivery        `json:"delivery-responses"`
			CreatedAt   jsonapi.Timestamp `json:"created-at"`
			UpdatedAt   jsonapi.Timestamp `json:"updated-at"`
		}{
			n.name, n.destination, jsonapi.Nullable(n.url), nil, n.enabled,
			lists.OrEmpty(n.triggers), n.addresses, lists.OrEmpty(n.deliveries), n.CreatedAt, n.updatedAt,
		}),
		Relationships: jsonapi.Relationships{
			"subscribable": jsonapi.ToOne(n.subject.kind+"s", n.subject.id), "users": jsonapi.ToMany("users", n.users),
		},
	}
}
