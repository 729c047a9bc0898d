package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

// discover finds the host's API: in a host block of the CLI configuration, or else by asking.
func discover(ctx context.Context, s *sender, hostname string) (*url.URL, error) {
	document := &url.URL{Scheme: "https", Host: hostname, Path: "/.well-known/terraform.json"}
	// A block that is only about other services, such as a module registry, says nothing of the API.
	services, file := configuredServices(runningCLI(), hostname)
	if base, err := apiAmong(services, document, "the host block in "+file); base != nil || err != nil {
		return base, err
	}

	services, err := publishedServices(ctx, s, document)
	if err != nil {
		return nil, err
	}
	if base, err := apiAmong(services, document, "its discovery document"); base != nil || err != nil {
		return base, err
	}
	return nil, errors.New("it does not offer the tfe.v2 service, so it is not HCP Terraform or Terraform Enterprise. " +
		"Check the provider's hostname and TFE_HOSTNAME. " +
		"If a proxy hides the discovery document, give tfe.v2 in a host block of the CLI configuration")
}

// configuredServices returns the host block that the CLI would use, and its file.
func configuredServices(cli cliKind, hostname string) (services map[string]string, file string) {
	for _, file := range cli.configFiles() {
		config, _ := loadCLIConfig(file) // The CLI has reported a broken file, and goes on without it.
		if services, ok := config.services[hostname]; ok {
			return services, file
		}
	}
	return nil, ""
}

// publishedServices makes the one request itself, because the svchost library's client cannot be
// interrupted and retries by other rules.
func publishedServices(ctx context.Context, s *sender, document *url.URL) (map[string]string, error) {
	ctx = withOptions(ctx, func(o *requestOptions) { *o = requestOptions{} })
	got, err := s.send(ctx, exchange{
		request: &http.Request{Method: http.MethodGet, URL: document, Header: http.Header{"Accept": {"application/json"}}},
		label:   "GET " + document.String(),
		json:    true,
	})
	if err != nil && StatusOf(err) != http.StatusNotFound {
		return nil, err
	}
	var services map[string]string
	_ = json.Unmarshal(got.body, &services) // This skips services that are objects. Any other document offers none.
	return services, nil
}

// apiAmong returns nil and no error if the services do not include the API.
func apiAmong(services map[string]string, document *url.URL, origin string) (*url.URL, error) {
	for _, id := range []string{"tfe.v2.2", "tfe.v2.1", "tfe.v2"} {
		if services[id] == "" {
			continue
		}
		base, err := document.Parse(services[id])
		if err != nil || base.Scheme != "https" || base.User != nil {
			return nil, fmt.Errorf("%s gives %s an address that is not plain HTTPS", origin, id)
		}
		return base, nil
	}
	return nil, nil
}
