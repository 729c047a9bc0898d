package kernel

import (
	"crypto/rand"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

const idAlphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"

// RandomText returns random letters and digits.
func RandomText(length int) string {
	text := make([]byte, length)
	_, _ = rand.Read(text)
	for i, b := range text {
		text[i] = idAlphabet[int(b)%len(idAlphabet)]
	}
	return string(text)
}

// NewID returns an ID in the API's form.
func NewID(prefix string) string { return prefix + "-" + RandomText(16) }

// Record is what every stored object has.
type Record struct {
	ID        string
	CreatedAt jsonapi.Timestamp
}

// NewRecord gives an object its ID and its time of creation.
func NewRecord(prefix string) Record { return Record{NewID(prefix), jsonapi.Now()} }

// Key returns the ID.
func (r Record) Key() string { return r.ID }

// NewSecret returns a token in the API's form.
func NewSecret() string { return RandomText(14) + ".atlasv1." + RandomText(67) }
