package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// publicKey is what the text of a key says, whatever its line ends, wrapping and comments.
type publicKey struct {
	id, fingerprint string
	// packets changes with a new expiry date, identity or subkey, which the fingerprint does not.
	packets string
}

// plainText is the form in which a key is sent.
func plainText(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")) + "\n"
}

// parseKey never quotes the text or the parser, since it may be a private key that was given by mistake.
func parseKey(text string) (publicKey, error) {
	if strings.Contains(text, "PRIVATE KEY") {
		return publicKey{}, errors.New("it holds a private key, which must stay with whoever signs the releases")
	}
	malformed := errors.New("it must be the text of exactly one public GPG key")
	block, err := armor.Decode(strings.NewReader(plainText(text)))
	if err != nil || strings.Count(text, "-----BEGIN ") != 1 {
		return publicKey{}, malformed
	}
	packets, err := io.ReadAll(block.Body)
	if err != nil {
		return publicKey{}, malformed
	}
	keys, err := openpgp.ReadKeyRing(bytes.NewReader(packets))
	if err != nil || len(keys) != 1 || keys[0].PrivateKey != nil {
		return publicKey{}, malformed
	}
	key := keys[0].PrimaryKey
	accepted := []packet.PublicKeyAlgorithm{packet.PubKeyAlgoRSA, packet.PubKeyAlgoRSASignOnly, packet.PubKeyAlgoDSA}
	if !slices.Contains(accepted, key.PubKeyAlgo) {
		return publicKey{}, errors.New("the registry takes only RSA and DSA keys, and GnuPG makes another kind by default")
	}
	return publicKey{fmt.Sprintf("%016X", key.KeyId), fmt.Sprintf("%X", key.Fingerprint), string(packets)}, nil
}

func sameKey(a, b string) bool {
	first, err := parseKey(a)
	second, _ := parseKey(b)
	return a == b || err == nil && first == second
}

// fingerprintOf is null for a text that is no key.
func fingerprintOf(text types.String) types.String {
	if text.IsUnknown() {
		return types.StringUnknown()
	}
	key, _ := parseKey(text.ValueString())
	return tfkit.NullIfBlank(key.fingerprint)
}
