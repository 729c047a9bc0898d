package export

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func findOrganization(_ context.Context, s *survey) ([]*object, error) {
	name := s.organization.Name
	return []*object{{importID: name, name: name, protection: "Destroying the organization would delete all that is in it."}}, nil
}

func findDefaultSettings(_ context.Context, s *survey) ([]*object, error) {
	if s.organization.DefaultExecutionMode == "" {
		return nil, nil // The server has no such settings.
	}
	return []*object{{importID: s.organization.Name, name: s.organization.Name}}, nil
}

func findOrganizationToken(ctx context.Context, s *survey) ([]*object, error) {
	name := s.organization.Name
	_, err := s.client.APITokens().In(ctx, api.OrganizationTokenPlace(name))
	if errors.Is(err, api.ErrNotFound) && s.seesAll {
		return nil, nil
	}
	return []*object{{importID: name, name: name}}, err
}

func findSSHKeys(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.SSHKeys().List(ctx, s.organization.Name), func(k api.SSHKey) *object { return named(k.ID, k.Name, time.Time{}) })
}

func findInstallations(ctx context.Context, s *survey) ([]*object, error) {
	objects, err := listed(s.client.GitHubAppInstallations(ctx), func(i api.GitHubAppInstallation) *object {
		return named(i.ID, i.Name, time.Time{})
	})
	if errors.Is(err, api.ErrInvalid) {
		return nil, nil // The user has not authorized the app.
	}
	return objects, err
}

func findOAuthClients(ctx context.Context, s *survey) (objects []*object, err error) {
	objects, s.connections, err = listedWithItems(s.client.OAuthClients().List(ctx, s.organization.Name), func(c api.OAuthClient) *object {
		o := named(c.ID, c.Name, c.CreatedAt)
		if tokenID := c.TokenID(""); tokenID != "" {
			o.ids[tokenID] = "oauth_token_id"
		}
		if c.Name == "" {
			o.name, o.lookup = c.ServiceProvider, nil
		}
		return o
	})
	return objects, err
}

func findAgentPools(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.AgentPools().List(ctx, s.organization.Name), func(p api.AgentPool) *object {
		return named(p.ID, p.Name, p.CreatedAt)
	})
}

func findAgentTokens(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "agent_pool", "tokens", func(ctx context.Context, pool *object) ([]*object, error) {
		return listed(s.client.AgentTokens().List(ctx, pool.importID), func(t *api.AgentToken) *object {
			return &object{importID: pool.importID + "/" + t.ID, ids: map[string]string{t.ID: "id"}, name: t.Description, createdAt: t.CreatedAt}
		})
	})
}

func findTokenLists(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "agent_pool", "tokens", func(ctx context.Context, pool *object) ([]*object, error) {
		if _, err := s.client.AgentTokens().RefreshAll(ctx, pool.importID); err != nil {
			return nil, err
		}
		return []*object{{importID: pool.importID}}, nil
	})
}

func findRunTasks(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.RunTasks().List(ctx, s.organization.Name), func(t api.RunTask) *object { return named(t.ID, t.Name, time.Time{}) })
}

func findGlobalTasks(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "organization_run_task", "global settings", func(ctx context.Context, task *object) ([]*object, error) {
		settings, err := s.client.GlobalTasks().Refresh(ctx, task.importID)
		if err != nil || !settings.Enabled {
			return nil, err
		}
		return []*object{{importID: task.importID}}, nil
	})
}

func findPolicies(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.Policies().List(ctx, s.organization.Name), func(p api.Policy) *object {
		return &object{importID: p.ID, ids: map[string]string{p.ID: "id"}, name: p.Name}
	})
}

func findPolicySets(ctx context.Context, s *survey) (objects []*object, err error) {
	objects, s.policySets, err = listedWithItems(s.client.PolicySets().List(ctx, s.organization.Name), func(set api.PolicySet) *object {
		o := named(set.ID, set.Name, time.Time{})
		if set.Repository == nil && set.NewestVersionID != "" {
			o.note = "Its policies were uploaded, and the server does not give them back. To manage them, set source_dir."
		}
		return o
	})
	return objects, err
}

func findParameters(ctx context.Context, s *survey) ([]*object, error) {
	return s.within(ctx, "policy_set", "parameters", func(ctx context.Context, set *object) ([]*object, error) {
		return listed(s.client.PolicySetParameters().List(ctx, set.importID), func(p api.PolicySetParameter) *object {
			return &object{importID: set.importID + "/" + p.ID, name: p.Key}
		})
	})
}

// registryObject is imported by its address, since only that way of reading it is documented.
func (s *survey) registryObject(entry api.RegistryEntry) *object {
	address := []string{s.organization.Name, entry.Registry, entry.Namespace, entry.Name}
	if entry.Provider != "" {
		address = append(address, entry.Provider)
	}
	name := address[3:]
	if entry.Registry == api.PublicRegistry {
		name = address[2:]
	}
	createdAt, _ := time.Parse(time.RFC3339, entry.CreatedAt) // Zero stands for an unknown age.
	return &object{importID: strings.Join(address, "/"), name: strings.Join(name, "/"), createdAt: createdAt}
}

func findModules(ctx context.Context, s *survey) (objects []*object, err error) {
	objects, s.modules, err = listedWithItems(s.client.RegistryModules().List(ctx, s.organization.Name), func(m api.RegistryModule) *object {
		o := s.registryObject(m.RegistryEntry)
		o.ids, o.lookup = map[string]string{m.ID: "id"}, map[string]string{"name": m.Name, "module_provider": m.Provider}
		if m.Registry == api.PublicRegistry {
			o.lookup["registry_name"], o.lookup["namespace"] = m.Registry, m.Namespace
		}
		return o
	})
	return objects, err
}

func findNoCodeModules(ctx context.Context, s *survey) (objects []*object, _ error) {
	modules, err := s.all(ctx, "registry_module")
	for _, module := range modules {
		for _, id := range s.modules[module].NoCodeModuleIDs {
			objects = append(objects, &object{importID: id, owner: module})
		}
	}
	return objects, err
}

func findProviders(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.RegistryProviders().List(ctx, s.organization.Name), s.registryObject)
}

func findGPGKeys(ctx context.Context, s *survey) ([]*object, error) {
	return listed(s.client.GPGKeys().List(ctx, s.organization.Name), func(k api.GPGKey) *object {
		return &object{importID: s.organization.Name + "/" + k.KeyID, name: "key " + k.KeyID, createdAt: k.CreatedAt}
	})
}
