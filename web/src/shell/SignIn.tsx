import { Loading } from "../controls/Empty";
import { Explanation } from "../controls/Explanation";
import { Field, Form } from "../controls/Form";
import { signIn, useConnection } from "../gateway/connection";
import logo from "../logo.svg";

export function SignIn() {
  const { phase, problem } = useConnection();
  if (phase !== "signed-out") {
    const stuck = problem ?? "The Gateway cannot be reached. Trying again…";
    return (
      <main className="sign-in">
        <Loading what={phase === "offline" || problem ? stuck : "Connecting…"} />
      </main>
    );
  }
  return (
    <main className="sign-in">
      <Form
        className="card stack"
        submit={(fields) => signIn({ token: String(fields.get("token")).trim() })}
      >
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Deskhand</h1>
        <p className="muted">
          Open the link that Deskhand printed as it started, or paste your token.
        </p>
        <Field
          label="Token"
          name="token"
          type="password"
          required
          autoFocus
          hint="An admin makes one in Settings, under People."
        />
        {problem && (
          <p className="problem" role="alert">
            <Explanation text={problem} />
          </p>
        )}
        <button type="submit" className="primary">
          Sign in
        </button>
        <small>
          Are you the owner? For a new link, run <code>deskhand user link</code> on the Gateway’s
          machine. If that is not found, Deskhand printed the whole command as it started.
        </small>
      </Form>
    </main>
  );
}
