import type { NewPicture } from "../gateway/protocol";

export function WindowPicture({ picture }: { picture: NewPicture }) {
  return (
    <img
      className="window-picture"
      src={`data:image/jpeg;base64,${picture.image}`}
      alt={`Live view of ${picture.title || picture.app}`}
    />
  );
}
