"""From files to a Study: reading, identifiers, matching patients, downloads and the simulator."""
