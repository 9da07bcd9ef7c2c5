from .core.errors import NetprogError as NetprogError
from .core.network import Network as Network
from .core.study import Study as Study
from .evaluation.comparison import compare as compare
from .methods.comparators.cpr import CPR as CPR
from .methods.comparators.g2vec import G2Vec as G2Vec
from .methods.comparators.gedfn import GEDFN as GEDFN
from .methods.comparators.simple import DiffGene as DiffGene
from .methods.comparators.wgcna import WGCNA as WGCNA
from .methods.comparators.wu_stein import WuStein as WuStein
from .methods.gan_pagerank.estimator import GanPageRank as GanPageRank
from .methods.gves.estimator import GVES as GVES
from .methods.network_cox.estimator import NetworkCox as NetworkCox
from .methods.network_cox.prior import learn_prior as learn_prior
from .methods.registry import make_method as make_method
from .methods.tuning import Tuned as Tuned
from .models.files import load_model as load_model
from .models.files import load_prior as load_prior
from .models.files import save as save
from .models.model import Model as Model
from .models.prior import Prior as Prior
from .reading.load import load_study as load_study
from .reading.simulate import simulate_study as simulate_study

__version__: str
