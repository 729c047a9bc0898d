//go:build unix

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// seeded is an object that a case makes through the API, because its configuration takes it for granted.
type seeded struct {
	ID         string
	Attributes struct {
		UploadURL string `json:"upload-url"`
	}
}

func (at *site) exchange(method, url string, body io.Reader) ([]byte, error) {
	req, err := http.NewRequest(method, url, body)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+at.server.Token())
	req.Header.Set("Content-Type", "application/vnd.api+json")
	resp, err := at.server.HTTPClient().Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s", method, req.URL.Path, resp.Status)
	}
	return io.ReadAll(resp.Body)
}

func (at *site) seed(path, kind, attributes string) (seeded, error) {
	body := fmt.Sprintf(`{"data":{"type":%q,"attributes":%s}}`, kind, attributes)
	content, err := at.exchange(http.MethodPost, "https://"+at.server.Hostname()+"/api/v2/"+path, strings.NewReader(body))
	var reply struct{ Data seeded }
	if err == nil {
		err = json.Unmarshal(content, &reply)
	}
	return reply.Data, err
}

func (at *site) createNamed(kind, name string) (seeded, error) {
	return at.seed("organizations/"+sandbox.Organization+"/"+kind, kind, fmt.Sprintf(`{"name":%q}`, name))
}

// createRunnable makes a workspace with an empty main.tf, and returns its ID.
func (at *site) createRunnable(name string) (string, error) {
	workspace, err := at.createNamed("workspaces", name)
	if err != nil {
		return "", err
	}
	code, err := at.seed("workspaces/"+workspace.ID+"/configuration-versions", "configuration-versions", `{"auto-queue-runs":false}`)
	if err != nil {
		return "", err
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	if err := errors.Join(files.WriteHeader(&tar.Header{Name: "main.tf", Mode: 0o644}), files.Close(), zipped.Close()); err != nil {
		return "", err
	}
	_, err = at.exchange(http.MethodPut, code.Attributes.UploadURL, &archive)
	return workspace.ID, err
}
