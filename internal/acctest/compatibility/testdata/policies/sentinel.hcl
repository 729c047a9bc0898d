# A policy set with no policies.
