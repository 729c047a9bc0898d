package runner

import (
	"bytes"
	"encoding/json"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The CLI writes the keys that tell its JSON files apart before their bulk.
const jsonHeadBytes = 64 << 10

// jsonObjectStart allows for spaces, a byte order mark and the zeros of UTF-16 before the brace.
var jsonObjectStart = regexp.MustCompile(`^[\s\x00\x{FEFF}\x{FFFD}]*\{`)

// isPlanArchive recognises a zip whose first entry is tfplan.
func isPlanArchive(head []byte) bool {
	const nameLengthAt, nameAt = 26, 30
	return len(head) > nameAt && bytes.HasPrefix(head, []byte("PK\x03\x04")) &&
		bytes.HasPrefix(head[nameLengthAt:], []byte{6, 0}) && bytes.HasPrefix(head[nameAt:], []byte("tfplan"))
}

// kindByContent recognises state and saved plans under any name. It gives the zero kind for other files.
func kindByContent(content io.Reader) (localKind, error) {
	head, err := io.ReadAll(io.LimitReader(content, 64))
	switch {
	case err != nil:
		return localKind{}, err
	case isPlanArchive(head):
		return savedPlan, nil
	case !jsonObjectStart.Match(head):
		return localKind{}, nil
	}

	// PowerShell writes UTF-16 when output is sent to a file.
	text := io.MultiReader(bytes.NewReader(head), io.LimitReader(content, jsonHeadBytes))
	has := topLevelKeys(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	switch {
	case has["lineage"] && (has["serial"] || has["check_results"]):
		return otherState, nil
	// The second is a plan that OpenTofu encrypted.
	case has["remote_plan_format"], has["meta"] && has["encrypted_data"]:
		return savedPlan, nil
	case has["format_version"] && has["terraform_version"] && (has["variables"] || has["planned_values"] || has["values"]):
		return shownAsJSON, nil
	default:
		return localKind{}, nil
	}
}

// topLevelKeys reads the keys of a JSON object, as far as the text is whole.
func topLevelKeys(text io.Reader) map[string]bool {
	keys, decoder := map[string]bool{}, json.NewDecoder(text)
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return keys
	}
	for {
		token, _ := decoder.Token() // An error gives no key.
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		keys[key] = true
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}
