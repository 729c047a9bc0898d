//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// stored is what differs between the copies of a resource in state.
type stored struct {
	Name      string
	Instances []struct {
		Attributes struct {
			ID        string `json:"id"`
			VersionID string `json:"version_id"`
		}
	}
}

// fill brings up the whole fleet without applying it, which would take hours at scale because the
// CLI writes all of its state after each resource. It applies one workspace, makes the others
// through the API, and copies the state. The plans that follow must be empty, which checks the copies.
func (f fleet) fill() error {
	if err := f.declare(1); err != nil {
		return err
	}
	if err := f.command("apply", "-auto-approve"); err != nil {
		return err
	}
	file := f.file("terraform.tfstate")
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var (
		state     map[string]json.RawMessage
		templates []stored
	)
	if err := json.Unmarshal(content, &state); err != nil {
		return err
	}
	if err := json.Unmarshal(state["resources"], &templates); err != nil {
		return err
	}
	slices.SortFunc(templates, func(a, b stored) int { return strings.Compare(a.Name, b.Name) })

	copies := []string{strings.Trim(string(state["resources"]), "[]")}
	for number := 1; number < f.size; number++ {
		replacements, err := f.createLike(templates, workspaceName(number))
		if err != nil {
			return err
		}
		copies = append(copies, strings.NewReplacer(replacements...).Replace(copies[0]))
	}
	state["resources"] = json.RawMessage("[" + strings.Join(copies, ",") + "]")
	if content, err = json.Marshal(state); err != nil {
		return err
	}
	if err := os.WriteFile(file, content, 0o600); err != nil {
		return err
	}
	return f.declare(f.size)
}

// createLike makes a workspace and its variables, and returns pairs of the templates' text and theirs.
func (f fleet) createLike(templates []stored, name string) ([]string, error) {
	replacements := []string{workspaceName(0), name}
	if f.contender == floor {
		return replacements, nil
	}
	path := "organizations/" + sandbox.Organization + "/workspaces"
	body := fmt.Sprintf(`{"type":"workspaces","attributes":{"name":%q,"queue-all-runs":%t}}`, name, f.name == "tfe")
	for index, template := range templates {
		made, err := f.post(path, body)
		if err != nil {
			return nil, err
		}
		original := template.Instances[0].Attributes
		replacements = append(replacements, original.ID, made.Data.ID)
		if original.VersionID != "" {
			replacements = append(replacements, original.VersionID, made.Data.Attributes.VersionID)
		}
		if index == 0 {
			path = "workspaces/" + made.Data.ID + "/vars"
		}
		body = fmt.Sprintf(`{"type":"vars","attributes":{"category":"terraform","key":"key%[1]d","value":"value%[1]d","description":""}}`, index)
	}
	return replacements, nil
}

type created struct {
	Data struct {
		ID         string
		Attributes struct {
			VersionID string `json:"version-id"`
		}
	}
}

func (at *site) post(path, data string) (made created, err error) {
	req, err := http.NewRequest(http.MethodPost, "https://"+at.server.Hostname()+"/api/v2/"+path, strings.NewReader(`{"data":`+data+`}`))
	if err != nil {
		return made, err
	}
	req.Header.Set("Authorization", "Bearer "+at.server.Token())
	req.Header.Set("Content-Type", "application/vnd.api+json")
	resp, err := at.server.HTTPClient().Do(req)
	if err != nil {
		return made, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusCreated {
		return made, fmt.Errorf("POST %s: %s", path, resp.Status)
	}
	return made, json.NewDecoder(resp.Body).Decode(&made)
}
