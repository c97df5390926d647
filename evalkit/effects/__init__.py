"""Whether a call changes anything. Runs, agents, audits and drafts all ask here."""
