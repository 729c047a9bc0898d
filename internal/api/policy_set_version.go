package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// PolicySetVersions holds the calls for the uploaded or fetched code of policy sets.
type PolicySetVersions struct{ client *Client }

// PolicySetVersions returns those calls.
func (c *Client) PolicySetVersions() PolicySetVersions { return PolicySetVersions{c} }

type emptyPolicySetVersion struct{ id, uploadURL string }

func (ns PolicySetVersions) create(ctx context.Context, setID string) (emptyPolicySetVersion, error) {
	return createOnce(ctx, ns.client, creation[emptyPolicySetVersion]{
		key: "policy set version " + setID,
		create: func(ctx context.Context) (emptyPolicySetVersion, error) {
			reply, err := ns.client.tfe.PolicySetVersions.Create(ctx, setID)
			return typed(reply, err, func(v *tfe.PolicySetVersion) emptyPolicySetVersion {
				uploadURL, _ := v.Links["upload"].(string) // Storage refuses a blank one.
				return emptyPolicySetVersion{v.ID, uploadURL}
			})
		},
		// A version whose reply was lost stays empty. It cannot be deleted, and runs pass it over.
		find:     func(context.Context) ([]emptyPolicySetVersion, error) { return nil, nil },
		identify: func(v emptyPolicySetVersion) (string, time.Time) { return v.id, time.Time{} },
	})
}

// Upload makes a version of a tar.gz, waits until runs use it, and returns its ID.
func (ns PolicySetVersions) Upload(ctx context.Context, setID string, archive io.ReaderAt, size int64) (string, error) {
	version, err := ns.create(ctx, setID)
	if err != nil {
		return "", err
	}
	sendErr := ns.client.Storage().Upload(ctx, version.uploadURL, archive, size)
	switch {
	case sendErr == nil:
		return version.id, ns.Await(ctx, version.id)
	// The bytes may have arrived although the reply did not, and a repeat is then refused.
	case !errors.Is(sendErr, ErrTooLarge) && ns.await(ctx, version.id, ns.client.config.Timing.Grace) == nil:
		return version.id, nil
	default:
		return "", sendErr
	}
}

// Await waits until a version is ready, or says why it is not.
func (ns PolicySetVersions) Await(ctx context.Context, id string) error {
	return ns.await(ctx, id, ns.client.config.Timing.Settle)
}

func (ns PolicySetVersions) await(ctx context.Context, id string, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for {
		version, err := result(ns.client.tfe.PolicySetVersions.Read(Polling(ctx), id))
		switch {
		case err != nil:
			return err
		case version.Status == tfe.PolicySetVersionReady:
			return nil
		case version.Status == tfe.PolicySetVersionErrored:
			return fmt.Errorf("the server could not use the code of %s: %s", id, cmp.Or(version.ErrorMessage, version.Error, "it gave no reason"))
		case time.Now().After(deadline):
			return fmt.Errorf("%s is still %q after %s", id, version.Status, patience)
		}
		if err := Sleep(ctx, ns.client.config.Timing.Poll); err != nil {
			return err
		}
	}
}
